"""Small array helpers, and checks on the arrays that a caller passes in."""

import hashlib

import numpy as np
from numpy.typing import ArrayLike

from hebbnb.errors import InputError, NotEnoughData


def unit_rows(X: np.ndarray) -> np.ndarray:
    """Scale each row to length one. A zero row stays zero."""
    X = np.asarray(X)
    X = X if X.dtype.kind == "f" else X.astype(float)
    # Divide by the largest entry first: the squares of a forgotten word's weights underflow.
    peak = np.maximum(X.max(axis=-1, keepdims=True, initial=0), -X.min(axis=-1, keepdims=True, initial=0))
    X = X / np.where(peak > 0, peak, 1)
    length = np.sqrt(np.einsum("...i,...i->...", X, X))[..., None]
    X /= np.where(length > 0, length, 1)
    return X


def row_cosines(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """The cosine of each row of A with the same row of B. It is zero if either is."""
    return np.einsum("ij,ij->i", unit_rows(A), unit_rows(B))


def runs(firsts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Runs of consecutive numbers, end to end: firsts (7, 2) and lengths (2, 3) give 7, 8, 2, 3, 4."""
    return np.arange(lengths.sum()) + (firsts - (lengths.cumsum() - lengths)).repeat(lengths)


def shuffled_within(values: np.ndarray, groups: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The same values, each moved to a random place in its own group."""
    shuffled = np.empty_like(values)
    shuffled[np.argsort(groups, kind="stable")] = values[np.lexsort([rng.random(len(values)), groups])]
    return shuffled


def digest(*parts: np.ndarray | str) -> str:
    """A SHA-256 checksum of arrays and strings."""
    checksum = hashlib.sha256()
    for part in parts:
        if isinstance(part, str):
            checksum.update(f"{len(part)}:{part}".encode(errors="surrogatepass"))
        else:
            checksum.update(f"{part.dtype}{part.shape}".encode())
            checksum.update(np.ascontiguousarray(part).data)
    return checksum.hexdigest()


def matrix(A: ArrayLike, name: str = "the vectors") -> np.ndarray:
    """A as a two-dimensional array of finite real numbers."""
    try:
        X = np.asarray(A)
        X = X.astype(float) if X.dtype == object else X
    except (ValueError, TypeError, LookupError):
        raise InputError(f"{name} must be rows of numbers, all of one length") from None
    if X.ndim != 2 or X.dtype.kind not in "biuf":
        raise InputError(f"{name} must be rows of real numbers, not {X.dtype.name} of shape {X.shape}")
    if not np.isfinite(X).all():
        raise InputError(f"{name} must be finite, but hold NaN or infinity")
    return X


def require_whole(least: int, **values: object) -> None:
    for name, value in values.items():
        if not isinstance(value, int | np.integer) or value < least:
            raise InputError(f"{name} = {value!r}: it must be a whole number, at least {least}")


def paired(A: ArrayLike, B: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """A and B as finite float64 matrices with equally many rows. Their widths may differ."""
    X, Y = (np.asarray(matrix(side), float) for side in (A, B))
    if len(X) != len(Y):
        raise InputError(f"paired vectors need one row a word each, not shapes {X.shape} and {Y.shape}")
    if len(X) < 2 or not (X.size and Y.size):
        raise NotEnoughData(
            f"a score needs at least two pairs of vectors, not shapes {X.shape} and {Y.shape}"
        )
    return X, Y

"""Small array helpers that every layer needs."""

import hashlib

import numpy as np


def unit_rows(X: np.ndarray) -> np.ndarray:
    """Scale each row to length one. A zero row stays zero."""
    X = np.asarray(X)
    # Divide by the largest entry first: the squares of a forgotten word's weights underflow.
    peak = np.abs(X).max(axis=-1, keepdims=True, initial=0)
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

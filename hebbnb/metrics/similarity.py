"""Scores that compare two tables of cosines without forming either: paper 1's LSD, and its family."""

from collections.abc import Iterable, Iterator
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from hebbnb.metrics.translation import narrow
from hebbnb.support.arrays import paired, unit_rows


def lsd(A: ArrayLike, B: ArrayLike) -> np.ndarray:
    """For each word, the distance between its cosines with all the words in A and those in B.

    A zero vector has cosine 0 with everything. No words × words matrix is formed.
    """
    X, Y = paired(A, B)
    return next(every_lsd([X], [Y]))


def every_lsd(sources: Iterable[np.ndarray], targets: Iterable[np.ndarray]) -> Iterator[np.ndarray]:
    """`lsd` of each source space with each target space in turn. A space's own terms are found once."""
    sides = ([(X, _row_products(X, X)) for X in map(unit_rows, side)] for side in (sources, targets))
    for (X, xx), (Y, yy) in product(*sides):
        squares = xx + yy - 2 * _row_products(X, Y)
        if (squares >= 1e-4 * (xx + yy)).all():
            yield np.sqrt(squares)
        else:  # The spaces nearly agree, and the subtraction has lost digits. QR is slower, and loses none.
            R = np.asarray(np.linalg.qr(np.hstack([X, Y]), mode="r"))
            yield np.linalg.norm(np.hstack([X, -Y]) @ R.T, axis=1)


def _row_products(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """For each i, row i of XXᵀ times row i of YYᵀ. That is xᵢ (XᵀY) yᵢ, which needs neither matrix."""
    return np.einsum("ij,ij->i", X @ (X.T @ Y), Y)


def alsd(A: ArrayLike, B: ArrayLike) -> float:
    """The mean of `lsd` over the words. The paper's TLSD is their sum."""
    return float(lsd(A, B).mean())


FLAT = 1e-13  # a variance of cosines below this is rounding error


def _directions(A: np.ndarray, B: np.ndarray) -> list[np.ndarray]:
    return [narrow(unit_rows(side)) for side in paired(A, B)]


def _overlap(X: np.ndarray, Y: np.ndarray) -> float:
    """The sum of the entries of (XXᵀ) ∘ (YYᵀ), which is ‖XᵀY‖²."""
    return float(np.square(X.T @ Y).sum())


def pip_loss(A: np.ndarray, B: np.ndarray) -> float:
    """‖XXᵀ − YYᵀ‖ on unit rows (Yin and Shen, 2018). Each word's LSD is the length of one of its rows."""
    return float(np.linalg.norm(lsd(A, B)))


def procrustes_gap(A: np.ndarray, B: np.ndarray) -> float:
    """The least ‖XR − Y‖ over rotations R, on unit rows. The narrower matrix is padded with zeros."""
    X, Y = _directions(A, B)
    matched = np.linalg.svd(X.T @ Y, compute_uv=False).sum()
    return float(np.sqrt(max(np.vdot(X, X) + np.vdot(Y, Y) - 2 * matched, 0)))


def cka(A: np.ndarray, B: np.ndarray, centre: bool = True) -> float:
    """Linear CKA on unit rows: the cosine between the two Gram matrices. A collapsed space scores 0."""
    X, Y = _directions(A, B)
    if centre:
        X -= X.mean(axis=0)
        Y -= Y.mean(axis=0)
    xx, yy = _overlap(X, X), _overlap(Y, Y)
    return _overlap(X, Y) / float(np.sqrt(xx * yy)) if min(xx, yy) > (FLAT * len(X)) ** 2 else 0.0


def rsa(A: np.ndarray, B: np.ndarray) -> float:
    """Pearson's correlation between the cosines of distinct words. It is 0 if either set is constant."""
    X, Y = _directions(A, B)
    couples = len(X) * (len(X) - 1)

    def covariance(P: np.ndarray, Q: np.ndarray) -> float:
        p, q = np.vecdot(P, P), np.vecdot(Q, Q)  # the diagonals, to be left out
        sums = (np.square(P.sum(axis=0)).sum() - p.sum()) * (np.square(Q.sum(axis=0)).sum() - q.sum())
        return float((_overlap(P, Q) - p @ q - sums / couples) / couples)

    xx, yy = covariance(X, X), covariance(Y, Y)
    return float(np.clip(covariance(X, Y) / np.sqrt(xx * yy), -1, 1)) if min(xx, yy) > FLAT else 0.0

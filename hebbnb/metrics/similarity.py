"""Scores that compare two tables of cosines, computed without forming either. Rows are paired."""

from collections.abc import Callable

import numpy as np
from scipy.special import stdtrit

from hebbnb.arrays import unit_rows
from hebbnb.errors import NotEnoughData
from hebbnb.estimate import Estimate
from hebbnb.metrics.lsd import lsd
from hebbnb.metrics.paired import paired
from hebbnb.metrics.translation import narrow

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
    return float(np.sqrt(max(np.square(X).sum() + np.square(Y).sum() - 2 * matched, 0)))


def cka(A: np.ndarray, B: np.ndarray, centre: bool = True) -> float:
    """Linear CKA on unit rows: the cosine between the two Gram matrices. A collapsed space scores 0."""
    X, Y = _directions(A, B)
    if centre:
        X, Y = X - X.mean(axis=0), Y - Y.mean(axis=0)
    xx, yy = _overlap(X, X), _overlap(Y, Y)
    return _overlap(X, Y) / float(np.sqrt(xx * yy)) if min(xx, yy) > (FLAT * len(X)) ** 2 else 0.0


def rsa(A: np.ndarray, B: np.ndarray) -> float:
    """Pearson's correlation between the cosines of distinct words. It is 0 if either set is constant."""
    X, Y = _directions(A, B)
    couples = len(X) * (len(X) - 1)

    def covariance(P: np.ndarray, Q: np.ndarray) -> float:
        p, q = np.square(P).sum(axis=1), np.square(Q).sum(axis=1)  # the diagonals, to be left out
        sums = (np.square(P.sum(axis=0)).sum() - p.sum()) * (np.square(Q.sum(axis=0)).sum() - q.sum())
        return float((_overlap(P, Q) - p @ q - sums / couples) / couples)

    xx, yy = covariance(X, X), covariance(Y, Y)
    return float(np.clip(covariance(X, Y) / np.sqrt(xx * yy), -1, 1)) if min(xx, yy) > FLAT else 0.0


def jackknife(score: Callable[[np.ndarray, np.ndarray], float], A: np.ndarray, B: np.ndarray) -> Estimate:
    """A score and its 95% interval over words, from leaving out each of ten random groups in turn.

    A bootstrap would draw some words twice, and a word always agrees with its own copy.
    """
    groups = 10
    if len(A) < groups:
        raise NotEnoughData(f"an interval over words needs {groups} pairs of them, not {len(A)}")
    group = np.random.default_rng(0).permutation(len(A)) % groups
    partial = [score(A[group != g], B[group != g]) for g in range(groups)]
    value, margin = score(A, B), float(stdtrit(groups - 1, 0.975) * np.std(partial) * np.sqrt(groups - 1))
    return Estimate(value, value - margin, value + margin)

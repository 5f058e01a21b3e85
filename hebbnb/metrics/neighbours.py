"""Exact nearest neighbours in bounded memory, and paper 1's k-recall."""

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

from hebbnb.errors import InputError, NotEnoughData
from hebbnb.support.arrays import paired, require_whole
from hebbnb.support.machine import require_memory, thread_map

# A tile of products this size stays in the processor's cache.
_QUERIES, _CANDIDATES = 512, 512


def nearest(queries: np.ndarray, candidates: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """For each query, the `k` candidates with the largest inner products, and those products.

    The best comes first, and the lower index on a tie. Two float32 arrays are multiplied in float32.
    """
    if not 1 <= k <= len(candidates):
        raise InputError(f"k = {k} must lie between 1 and the {len(candidates)} candidates")
    require_memory(16 * len(queries) * k, f"a list of {k:,} neighbours a word")
    dtype = np.result_type(queries, candidates, np.float32)
    queries, candidates = np.asarray(queries, dtype), np.asarray(candidates, dtype)
    indices, best = np.zeros((len(queries), k), np.int64), np.full((len(queries), k), -np.inf, dtype)

    def search(start: int) -> None:
        rows = slice(start, start + _QUERIES)
        for first in range(0, len(candidates), _CANDIDATES):
            _merge(
                queries[rows] @ candidates[first : first + _CANDIDATES].T, first, indices[rows], best[rows]
            )

    thread_map(search, range(0, len(queries), _QUERIES))
    return indices, best


@njit(cache=True, nogil=True)
def _merge(products: np.ndarray, first: int, indices: np.ndarray, best: np.ndarray) -> None:
    """Insert a tile of products into each query's sorted list."""
    last = best.shape[1] - 1
    for query in range(len(products)):
        row, bar = products[query], best[query, last]
        # Most rows change nothing, and counting finds that out several numbers at a time.
        better = 0
        for column in range(len(row)):
            better += row[column] > bar
        for column in range(len(row) if better else 0):
            if row[column] > bar:
                place = last
                while place and best[query, place - 1] < row[column]:
                    best[query, place] = best[query, place - 1]
                    indices[query, place] = indices[query, place - 1]
                    place -= 1
                best[query, place], indices[query, place] = row[column], first + column
                bar = best[query, last]


def neighbour_lists(X: np.ndarray, k: int = 10) -> np.ndarray:
    """Each row's `k` nearest other rows by Euclidean distance, nearest first.

    A row that ties with one left off the list has not earned its place, which holds −1 instead.
    A row that is mere rounding error beside the largest counts as zero.
    """
    require_whole(1, k=k)
    if len(X) < k + 2:
        raise NotEnoughData(f"{k} neighbours a word need at least {k + 2} words, and there are {len(X)}")
    peaks = np.abs(X).max(axis=1, keepdims=True).astype(float)
    X = np.where(peaks > np.finfo(float).eps * peaks.max(), X / (peaks.max() or 1), 0)
    # The nearest u to v is the one with the largest u·v − |u|²/2.
    halves = np.einsum("ij,ij->i", X, X) / 2
    indices, closeness = nearest(np.c_[X, np.ones(len(X))], np.c_[X, -halves], k + 2)
    others = np.argsort(indices == np.arange(len(X))[:, None], axis=1, kind="stable")[:, : k + 1]
    indices, closeness = (np.take_along_axis(found, others, axis=1) for found in (indices, closeness))
    runner_up = closeness[:, k:]
    return np.where(closeness[:, :k] > runner_up + 1e-14 * np.abs(runner_up), indices[:, :k], -1)


def shared_neighbours(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """For each word, the share of its neighbour list that is also in the second one."""
    both = np.sort(np.hstack([first, second]), axis=1)
    return ((both[:, 1:] == both[:, :-1]) & (both[:, 1:] >= 0)).sum(axis=1) / first.shape[1]


def relisted(lists: np.ndarray, order: np.ndarray) -> np.ndarray:
    """`neighbour_lists(X[order])`, from the lists of X and with no new search."""
    return np.r_[np.argsort(order), -1][lists[order]]  # the last entry keeps the mark of a tie, −1


def k_recall(A: ArrayLike, B: ArrayLike, k: int = 10) -> float:
    """The mean share of a word's `k` Euclidean neighbours in A that are its neighbours in B too.

    Chance is k / (n − 1). Ties earn nothing, so zero or identical vectors cannot score.
    """
    X, Y = paired(A, B)
    return float(shared_neighbours(neighbour_lists(X, k), neighbour_lists(Y, k)).mean())

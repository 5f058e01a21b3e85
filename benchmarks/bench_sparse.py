"""Sparse coding beside SPAMS. It gets float64, since its float32 OMP returns codes that do not fit."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import spams
from harness import Row, timed

from hebbnb.data.named import datasets, english
from hebbnb.learn.sparse_dictionary import learn_lasso
from hebbnb.sparse import lasso, omp, pursuit
from hebbnb.support.arrays import unit_rows
from hebbnb.support.machine import cores

PENALTY = 0.1


def clustered(n: int, d: int) -> np.ndarray:
    """Generated unit vectors that, like words, lie in clumps and spread unevenly over the axes."""
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(n // 10, d))
    return unit_rows((rng.choice(centres, n) + rng.normal(size=(n, d))) / np.arange(1, d + 1) ** 0.3)


def pursuit_rows(X: np.ndarray, n_atoms: int, name: str) -> Iterator[Row]:
    """SPAMS returns a sparse matrix, and is not charged for making it dense."""
    atoms = clustered(n_atoms, X.shape[1])
    pursuit(X[:2], atoms, 5)
    peer_seconds, theirs = timed(lambda: spams.omp(X.T, atoms.T, L=5, numThreads=cores()).T, 3)
    size = f"{len(X):,} × {X.shape[1]} {name}, {n_atoms:,} atoms, k = 5"
    for step, solve in {"OMP, sparse codes": pursuit, "OMP, dense codes": omp}.items():
        seconds, ours = timed(partial(solve, X, atoms, 5), 3)
        error, peer_error = (np.sum((X - codes @ atoms) ** 2) / len(X) for codes in (ours, theirs))
        # SPAMS picks the atom that lowers the error most, not the one that overlaps most, so the codes differ.
        quality = f"squared error {error:.4f} against {peer_error:.4f}"
        yield Row(step, size, seconds, "spams-bin", peer_seconds, 2, quality, bool(error < 1.01 * peer_error))


def dictionary_row(X: np.ndarray, n_atoms: int, peer_steps: int, name: str) -> Row:
    """We take more and more steps until we reach SPAMS's objective on held-out rows, and time that run."""
    held_out, X = X[:500], X[500:]

    def objective(atoms: np.ndarray) -> float:
        codes = lasso(held_out, atoms, PENALTY)
        return float(np.sum((held_out - codes @ atoms) ** 2) + PENALTY * np.abs(codes).sum()) / len(codes)

    # SPAMS halves the squared error, and so the penalty.
    options = {"K": n_atoms, "lambda1": PENALTY / 2, "mode": 2, "iter": peer_steps, "verbose": False}
    peer_seconds, atoms = timed(lambda: spams.trainDL(X.T, numThreads=cores(), **options).T)
    goal = objective(atoms)
    learn_lasso(X, n_atoms, PENALTY, steps=1)
    for steps in (2 * peer_steps, 3 * peer_steps, 4 * peer_steps, 6 * peer_steps):
        seconds, atoms = timed(partial(learn_lasso, X, n_atoms, PENALTY, steps=steps))
        if (reached := objective(atoms)) <= goal:
            break
    size = f"{len(X):,} × {X.shape[1]} {name}, {n_atoms:,} atoms"
    quality = f"held-out objective {reached:.4f} against {goal:.4f}"
    return Row("Dictionary learning", size, seconds, "spams-bin", peer_seconds, 2, quality, reached <= goal)


def rows(large: bool) -> Iterator[Row]:
    X, name = clustered(20_000 if large else 5_000, 300), "generated"
    if large and datasets.available():
        X, name = (
            np.random.default_rng(0)
            .permutation(english.word2vec_sample(datasets.locate("models/word2vec_sample")).vectors)
            .astype(float),
            "word2vec",
        )
    yield from pursuit_rows(X, 2_000, name)
    yield (
        dictionary_row(X, 1_000, 30, name) if large else dictionary_row(clustered(5_000, 100), 500, 20, name)
    )

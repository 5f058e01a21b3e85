"""Positive pointwise mutual information (PPMI), and word vectors from its SVD."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from pydantic import Field
from scipy import linalg, sparse

from hebbnb.data.corpus import Corpus
from hebbnb.learn.base import Learner
from hebbnb.learn.counts import context_counts, side_by_side
from hebbnb.learn.products import rows_times
from hebbnb.support.allowed import Boundary, Count, Natural, Seed
from hebbnb.support.machine import require_memory


def ppmi(counts: sparse.csr_array) -> sparse.csr_array:
    """max(0, log P(context | word) / P(context)), with P(context) raised to the power 0.75 and rescaled."""
    base = counts.sum(axis=0, dtype=float) ** 0.75
    ratio = base[counts.indices]  # one for each stored entry, and changed in place to save memory
    ratio *= counts.sum(axis=1).repeat(np.diff(counts.indptr))
    result = counts.copy()
    result.data *= np.divide(base.sum(), ratio, out=ratio)
    np.log(result.data, out=result.data).clip(0, out=result.data)
    result.eliminate_zeros()
    return result


@dataclass(eq=False, repr=False)
class PPMISVD(Learner):
    """Vectors U Σ^power, from the truncated SVD of the PPMI matrix with its rows scaled to unit length.

    The window is triangular. `near` > 0 adds that many neighbours on each side as contexts of their own.
    """

    dim: Count = 100
    radius: Count = 10
    near: Natural = 0
    power: Annotated[float, Field(ge=0, le=4)] = 0.5
    boundary: Boundary = "none"
    min_count: Count = 5
    seed: Seed = 0

    def _learn(self, corpus: Corpus) -> np.ndarray:
        require_memory(64 * len(corpus.words) * self.dim, f"PPMI-SVD with dim = {self.dim:,}")
        blocks = context_counts(corpus, self.radius, self.near, boundary=self.boundary)
        X = side_by_side([ppmi(block) for block in blocks])
        del blocks  # they can take gigabytes
        U, values = _leading_directions(X, min(self.dim, X.shape[0]), self.seed)
        # Directions beyond the matrix's rank hold only rounding error.
        scales = np.where(values > 1e-5 * values[0], values**self.power, 0)
        return np.pad(U * scales, [(0, 0), (0, self.dim - len(values))])


def _leading_directions(X: sparse.csr_array, dim: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """U and Σ as scikit-learn's `randomized_svd` finds them, but with our faster sparse products."""
    wide = X.shape[0] < X.shape[1]
    A, At = (X.T.tocsr(), X) if wide else (X, X.T.tocsr())
    Q = np.random.RandomState(seed).normal(size=(A.shape[1], dim + 10)).astype(X.dtype)
    # Each product favours the strong directions, and LU keeps the columns from all becoming the strongest.
    for M in [A, At] * 5:
        Q = linalg.lu(rows_times(M, np.arange(M.shape[0]), Q), permute_l=True)[0]
    Q = linalg.qr(rows_times(A, np.arange(A.shape[0]), Q), mode="economic")[0]
    V, values, turn = linalg.svd(rows_times(At, np.arange(At.shape[0]), Q), full_matrices=False)
    U = (V if wide else Q @ turn.T)[:, :dim]
    return U * np.sign(U[np.abs(U).argmax(axis=0), range(dim)]), values[:dim]

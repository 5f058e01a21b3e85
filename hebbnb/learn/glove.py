"""GloVe (Pennington, Socher and Manning, 2014): vectors whose inner products fit log counts."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from itertools import product
from math import ceil, prod
from typing import NamedTuple

import numpy as np
from numba import njit
from scipy import sparse

from hebbnb.data.corpus import Corpus
from hebbnb.errors import InputError, NotEnoughData
from hebbnb.learn.base import Learner
from hebbnb.learn.counts import cooccurrences
from hebbnb.support.allowed import Boundary, Count, Natural, Positive, Rate, Seed
from hebbnb.support.machine import cores, require_memory
from hebbnb.support.progress import progress

_PAIR = np.dtype([("word", np.uint16), ("context", np.uint16), ("log", np.float32), ("weight", np.float32)])
# What goes with each vector: its bias, and AdaGrad's sums of squared steps for the bias and for the vector.
_STATE = np.dtype([("bias", np.float32), ("bias_sum", np.float32), ("vector_sum", np.float32)])
_LANES = 16  # Vectors are padded with zeros to fill whole SIMD registers.
_TRACKS = 8  # The most threads that can train at once.
_GROUP_BYTES = 2**18  # Two groups of vectors should fit in one core's cache.


class Factors(NamedTuple):
    """ln X[i, j] ≈ W[i] @ C[j] + b[i] + c[j]. `costs` has each epoch's mean weighted squared error."""

    W: np.ndarray
    C: np.ndarray
    b: np.ndarray
    c: np.ndarray
    costs: np.ndarray


@dataclass(eq=False, repr=False)
class GloVe(Learner):
    """Weighted least squares on log counts, by AdaGrad with one step size a vector. The output is W + C.

    The pairs are cut into blocks. Blocks that share no word and no context are trained at the same
    time, in a fixed schedule, so the result is the same for any number of threads.
    """

    dim: Count = 100
    radius: Count = 10
    epochs: Natural = 15
    rate: Rate = 0.05
    x_max: Positive = 10.0
    boundary: Boundary = "paragraph"
    min_count: Count = 5
    seed: Seed = 0

    def counts(self, corpus: Corpus) -> sparse.csr_array:
        """X: how often two words meet within `radius` places, on either side, weighted by 1/distance."""
        return cooccurrences(corpus, 1 / np.arange(1, self.radius + 1), self.boundary, both_sides=True)

    def _learn(self, corpus: Corpus) -> np.ndarray:
        factors = self.factorise(self.counts(corpus))
        return factors.W + factors.C

    def factorise(self, X: sparse.csr_array) -> Factors:
        """Fit a square matrix of positive counts."""
        n, width = X.shape[0], ceil(self.dim / _LANES) * _LANES
        if X.nnz == 0:
            raise NotEnoughData(f"GloVe needs words that meet within radius = {self.radius} places")
        require_memory(20 * X.nnz + 24 * n * width, f"GloVe with {n:,} words and dim = {self.dim:,}")
        # Word i is member i // groups of group i % groups, which shares the frequent words out evenly.
        groups = min(_TRACKS * (1 + n * width * 4 // (_TRACKS * _GROUP_BYTES)), 256)
        rng = np.random.default_rng(self.seed)
        member, group = np.divmod(np.arange(n), groups)
        shape = (groups, ceil(n / groups))
        W, C = _aligned_zeros(*shape, width), _aligned_zeros(*shape, width)
        words, contexts = np.ones(shape, _STATE), np.ones(shape, _STATE)
        for vectors, state in ((W, words), (C, contexts)):
            vectors[group, member, : self.dim] = (rng.random((n, self.dim), np.float32) - 0.5) / self.dim
            state["bias"] = 0

        rate, per_dim = np.float32(self.rate), np.float32(1 / self.dim)
        costs = np.zeros((self.epochs, groups))

        def train(epoch: int, shifts: list[int], tracks: list[int]) -> None:
            # A group of words meets several groups of contexts in a row, while it is in the cache.
            for track, start, shift in product(tracks, range(0, groups, _TRACKS), shifts):
                i, j = start + track, (start + track + shift) % groups
                costs[epoch, i] += _descend(blocks[i][j], W[i], C[j], words[i], contexts[j], rate, per_dim)

        shares = [list(range(first, _TRACKS, cores())) for first in range(min(cores(), _TRACKS))]
        with ThreadPoolExecutor(cores()) as pool:
            blocks = list(pool.map(partial(self._blocks, X, groups), range(groups), rng.spawn(groups)))
            for epoch in progress(range(self.epochs), "epochs"):
                # Shifts that agree modulo _TRACKS keep the tracks apart, so threads seldom wait for each other.
                for first in rng.permutation(_TRACKS):
                    shifts = rng.permutation(range(first, groups, _TRACKS)).tolist()
                    list(pool.map(partial(train, epoch, shifts), shares))
        if not (np.isfinite(W).all() and np.isfinite(C).all()):
            raise InputError(f"GloVe diverged: choose a rate below {self.rate}")
        return Factors(
            W=W[group, member, : self.dim],
            C=C[group, member, : self.dim],
            b=words["bias"][group, member],
            c=contexts["bias"][group, member],
            costs=costs.sum(axis=1) / X.nnz,
        )

    def _blocks(
        self, X: sparse.csr_array, groups: int, row: int, rng: np.random.Generator
    ) -> list[np.ndarray]:
        """The pairs of one group of words, in a random order, split by the group of their context."""
        part = X[row::groups].tocoo()
        order = rng.permutation(part.nnz)
        context, column = np.divmod(part.col[order], groups)
        by_column = np.argsort(column.astype(np.uint8), kind="stable")
        order = order[by_column]
        pairs, x = np.empty(part.nnz, _PAIR), part.data[order]
        pairs["word"], pairs["context"] = part.row[order], context[by_column]
        pairs["log"], pairs["weight"] = np.log(x), np.minimum(x / self.x_max, 1) ** 0.75
        return np.split(pairs, np.bincount(column, minlength=groups).cumsum()[:-1])


def _aligned_zeros(*shape: int) -> np.ndarray:
    """Zeros whose address is a multiple of 64, so that no register's worth straddles two lines of the cache."""
    room = np.zeros(prod(shape) + _LANES, np.float32)
    start = -room.ctypes.data % 64 // room.itemsize
    return room[start : start + prod(shape)].reshape(shape)


@njit(cache=True, nogil=True, fastmath=True)
def _squared_lengths(vectors: np.ndarray) -> np.ndarray:
    squares = np.empty(len(vectors), np.float32)
    for i in range(len(vectors)):
        total = np.float32(0)
        for k in range(vectors.shape[1]):
            total += vectors[i, k] ** 2
        squares[i] = total
    return squares


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _descend(
    pairs: np.ndarray,
    W: np.ndarray,
    C: np.ndarray,
    words: np.ndarray,
    contexts: np.ndarray,
    rate: np.float32,
    per_dim: np.float32,
) -> float:
    """One AdaGrad step for each pair. `words` and `contexts` go with the rows of W and C. Returns the cost."""
    # AdaGrad's sums need the vectors' lengths, which hardly change within a block. Taking them once, in
    # order, also brings the vectors into the cache far sooner than the pairs' random order would.
    ww, cc = _squared_lengths(W), _squared_lengths(C)
    cost = 0.0
    for pair in pairs:
        i, j = pair.word, pair.context
        word, context = words[i], contexts[j]
        wc = np.float32(0)
        for k in range(W.shape[1]):
            wc += W[i, k] * C[j, k]
        error = wc + word.bias + context.bias - pair.log
        slope = pair.weight * error
        cost += slope * error
        step = rate * slope
        square = step * step  # Stanford's program sums the squared steps, not the squared gradients.
        step_w, step_c = step / np.sqrt(word.vector_sum), step / np.sqrt(context.vector_sum)
        for k in range(W.shape[1]):
            w, c = W[i, k], C[j, k]
            W[i, k], C[j, k] = w - step_w * c, c - step_c * w
        word.bias -= step / np.sqrt(word.bias_sum)
        context.bias -= step / np.sqrt(context.bias_sum)
        word.bias_sum += square
        context.bias_sum += square
        word.vector_sum += square * cc[j] * per_dim
        context.vector_sum += square * ww[i] * per_dim
    return cost

"""Translating between two sets of word vectors, with a lexicon or from their shapes alone (chapter 20)."""

import warnings
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np

from hebbnb.controls import BAND, mismatch
from hebbnb.embedding import Embedding
from hebbnb.errors import InputError, InputNote, NotEnoughData
from hebbnb.metrics.estimate import share
from hebbnb.metrics.neighbours import nearest
from hebbnb.metrics.pairing import finder, pair_rows
from hebbnb.metrics.rotations import polar
from hebbnb.metrics.translation import HUB_NEIGHBOURS, held_out_translation, standardise
from hebbnb.support.arrays import matrix, require_whole, unit_rows
from hebbnb.support.machine import require_memory, serial_blas, thread_map
from hebbnb.support.progress import progress

FEWEST_WORDS, FEWEST_PAIRS = 100, 20
MARGIN = 0.1  # of confidence over its floor; unrelated languages and random vectors stay below it
SHARPEST = 40  # the most that a cosine is multiplied by: single precision ends at about exp(88)


@dataclass(eq=False)
class Translator:
    """Turns one embedding onto another, and translates a word by its nearest neighbours there.

    Without a lexicon it searches for the turn from `runs` starts, on at most `words` frequent words.
    """

    words: int = 2500
    runs: int = 64
    seed: int = 0

    def fit(self, a: Embedding, b: Embedding, lexicon: Iterable[tuple[str, str]] | None = None) -> Self:
        """Learn to translate from `a` to `b`, whose words must run from the most to the least frequent.

        `confidence_` is held-out P@1 if there is a lexicon, and otherwise the share of words for which two
        independent searches find the same close partner. If it is too near `floor_`, `failed_` is true and
        an InputNote says so. `source_` and `target_` hold both languages' words in one space.
        """
        if not (isinstance(a, Embedding) and isinstance(b, Embedding)):
            raise InputError("Translator takes two Embeddings: see hebbnb.read_vectors and hebbnb.Embedding")
        require_whole(FEWEST_WORDS, words=self.words)
        require_whole(2, runs=self.runs)
        require_whole(0, seed=self.seed)
        A, B = (standardise(matrix(e.vectors), np.arange(len(e)) < self.words) for e in (a, b))
        A, B = A.astype(np.float32, copy=False), B.astype(np.float32, copy=False)
        with serial_blas():
            if lexicon is None:
                self._search(A[A.any(axis=1)][: self.words], B[B.any(axis=1)][: self.words])
            else:
                rows, partners, coverage = pair_rows(a, b, lexicon, len(a))
                if len(rows) < FEWEST_PAIRS:
                    raise NotEnoughData(f"a lexicon needs {FEWEST_PAIRS} pairs with vectors: {coverage}")
                self._learn(A[rows], B[partners])
            self.source_ = Embedding(a.words, unit_rows(A @ self.rotation_))
        self.target_ = Embedding(b.words, B)
        if self.failed_:
            warnings.warn(self._failure(), InputNote, stacklevel=2)
        return self

    def translate(self, word: str, k: int = 5, anyway: bool = False) -> list[tuple[str, float]]:
        """The `k` likeliest translations with their cosines, best first.

        A zero vector has none. Nor has any word after a failed fit, unless you ask for them `anyway`.
        """
        if not hasattr(self, "source_"):
            raise InputError("call fit before translate")
        require_whole(1, k=k)
        if (row := finder(self.source_)(str(word))) is None:
            raise InputError(f"{word!r} is not among the {len(self.source_):,} words to translate from")
        if self.failed_ and not anyway:
            warnings.warn(self._failure(), InputNote, stacklevel=2)
            return []
        query = self.source_.vectors[row]
        cosines = self.target_.vectors @ query
        alive = np.flatnonzero(self.target_.vectors.any(axis=1) & query.any())
        best = alive[np.argsort(-cosines[alive], kind="stable")[:k]]
        return [(self.target_.words[i], float(cosines[i])) for i in best]

    def _failure(self) -> str:
        return (
            f"no translation was found: the confidence is {self.confidence_:.1%}, too near its floor of "
            f"{self.floor_:.1%}. Give a lexicon or a longer one, train on more text of the same kind, "
            "and see that the words run from the most to the least frequent"
        )

    def _learn(self, A: np.ndarray, B: np.ndarray) -> None:
        self.rotation_ = polar(A.T @ B, partial=True)
        A, B = A[: self.words], B[: self.words]
        self.confidence_ = held_out_translation(A, B, seed=self.seed).p_at_1
        self.floor_ = held_out_translation(A, B[mismatch(len(B), self.seed, BAND)], seed=self.seed).p_at_1
        self.failed_ = share(self.confidence_, len(B)).low <= max(self.floor_, 1 / len(B))

    def _search(self, A: np.ndarray, B: np.ndarray) -> None:
        n = min(len(A), len(B))
        if n < FEWEST_WORDS:
            raise NotEnoughData(
                f"without a lexicon each side needs {FEWEST_WORDS} words with distinct vectors, not {n}"
            )
        require_memory(4 * n * n, f"pairing {n:,} words")
        # On principal axes, the first few columns of a space are the best small summary of it.
        dim = min(A.shape[1], B.shape[1], n)
        axes_a, axes_b = (np.linalg.svd(M[:n], full_matrices=False)[2][:dim].T for M in (A, B))
        A, B, rng = A[:n] @ axes_a, B[:n] @ axes_b, np.random.default_rng(self.seed)
        R, agreed, cosines = _search_twice(A, B, self.runs // 2, rng)
        self.rotation_ = axes_a @ R @ axes_b.T
        # With its columns shuffled, B has nothing to find. What a search makes of that is the floor.
        _, agreed_by_luck, lucky = _search_twice(A, unit_rows(rng.permuted(B, axis=0)), 1, rng)
        bar = np.quantile(lucky, 0.95)
        self.confidence_ = float(np.mean(agreed & (cosines > bar)))
        self.floor_ = float(np.mean(agreed_by_luck & (lucky > bar)))
        self.failed_ = self.confidence_ < self.floor_ + MARGIN


def _search_twice(
    A: np.ndarray, B: np.ndarray, runs: int, rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Merge two searches. Also give, for each word, whether they agree on it, and its best cosine."""
    first, second = (search(A, B, runs, rng) for _ in progress(range(2), "Finding translations"))
    R = merge(A, B, first, second)
    agreed = nearest(A @ first, B, 1)[0] == nearest(A @ second, B, 1)[0]
    return R, agreed, nearest(A @ R, B, 1)[1]


def cool(
    A: np.ndarray,
    B: np.ndarray,
    R: np.ndarray,
    betas: np.ndarray,
    prior: float = 1.0,
    taper: float = 0.7,
    gamma: float = 0.0,
) -> np.ndarray:
    """Improve the rotation R: pair the rows softly at each sharpness β, and turn A to fit that pairing.

    The pairing is T = u exp(β·cosines / their spread − prior·(difference of log ranks)²) v, where u and v
    give the word of rank i a mass of (i + 20) ** −`taper`. `gamma` favours the directions that fit best.
    """
    ranks = np.arange(len(A), dtype=np.float32)
    mass, place, ones = (ranks + 20) ** -taper, prior**0.5 * np.log(ranks + 5), np.ones_like(ranks)
    A, B = (unit_rows(M - mass @ M / mass.sum()) for M in (A, B))
    spread_a, spread_b = A.T @ A / len(A), B.T @ B / len(B)
    # −(x − y)² is an inner product too, so three more columns let one product form the whole exponent.
    left, right = np.c_[A, 2 * place, -(place**2), ones], np.c_[B, place, ones, -(place**2)]
    K, v, W = np.empty((len(A), len(B)), left.dtype), ones, R.astype(A.dtype)
    for step, beta in enumerate(betas):
        spread = np.sqrt(abs(np.vdot(spread_a @ W, W @ spread_b)))
        left[:, :-3] = A @ W * float(beta / max(spread, beta / SHARPEST, 1e-9))
        np.exp(np.matmul(left, right.T, out=K), out=K)
        for _ in range(1 if step else 4):  # Sinkhorn's scaling, which carries on from the last step's
            u = mass / (K @ v)
            v = mass / (u @ K)
        U, strengths, Vt = np.linalg.svd((u[:, None] * A).T @ (K @ (v[:, None] * B)))
        R, W = U @ Vt, U * (strengths / (strengths[0] or 1)) ** gamma @ Vt
    return R


def search(A: np.ndarray, B: np.ndarray, runs: int, rng: np.random.Generator) -> np.ndarray:
    """Make many rough runs, keep the closest quarter, and merge those two by two on ever more words."""
    n = 1000
    X, Y = unit_rows(A[:n, :64]), unit_rows(B[:n, :64])
    turns = rough_runs(X, Y, runs, rng)
    turns.sort(key=lambda R: closeness(X @ R, Y), reverse=True)
    turns = [np.pad(R, (0, A.shape[1] - len(R))) for R in turns[: max(runs // 4, 1)]]
    while len(turns) > 1:
        half = len(turns) // 2
        merged = thread_map(partial(merge, A[:n], B[:n]), turns[:half], reversed(turns))
        turns, n = merged + turns[half:-half], n + 400
    return turns[0]


def rough_runs(A: np.ndarray, B: np.ndarray, runs: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Cool from the prior alone, on some leading rows and columns. Each run draws its own settings."""

    def draw() -> tuple[int, int, list[float]]:
        n, dim = int(rng.integers(500, 1000)), min(int(rng.integers(25, 65)), A.shape[1])
        return n, dim, rng.uniform([0.5, 0, 0], [2.5, 0.8, 0.3]).tolist()

    def run(settings: tuple[int, int, list[float]]) -> np.ndarray:
        n, dim, (prior, taper, gamma) = settings
        betas = np.r_[0, np.geomspace(0.3, 2.5, 26)]
        R = cool(A[:n, :dim], B[:n, :dim], np.eye(dim), betas, prior, taper, gamma)
        return cool(A, B, np.pad(R, (0, A.shape[1] - dim)), np.full(3, 3.0))

    return thread_map(run, [draw() for _ in range(runs)])


def merge(A: np.ndarray, B: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Cool from the mean of two rotations, in which what they share stands and where they differ fades."""
    return cool(A, B, (first + second) / 2, np.geomspace(2.5, 5, 12))


def closeness(A: np.ndarray, B: np.ndarray) -> float:
    """The mean CSLS score of each row's best match: its cosine, against the cosines of the next best."""
    crowd_a, crowd_b = (nearest(X, Y, HUB_NEIGHBOURS)[1].mean(axis=1) for X, Y in [(A, B), (B, A)])
    return float(np.mean((2 * A @ B.T - crowd_b).max(axis=1) - crowd_a))

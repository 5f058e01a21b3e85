"""Sparse codes of word vectors, by the three methods of paper 2."""

from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
from scipy.sparse import csr_array

from hebbnb.cache import cached
from hebbnb.embedding import Embedding
from hebbnb.errors import InputError
from hebbnb.learn.sparse import lasso, omp
from hebbnb.learn.sparse_dictionary import learn_ksvd, learn_lasso
from hebbnb.metrics.stability import Map, Stability, stability
from hebbnb.params import Settings

Method = Literal["sparse", "non-negative", "k-SVD"]
METHODS: tuple[Method, ...] = get_args(Method)


@dataclass(frozen=True)
class Coding:
    """codes @ atoms approximates the scaled vectors, and misses the share `error` of their squared length."""

    words: list[str]
    codes: csr_array
    atoms: np.ndarray
    error: float

    @classmethod
    def of(cls, vectors: Embedding, codes: np.ndarray, atoms: np.ndarray) -> "Coding":
        error = np.mean(np.sum((vectors.vectors - codes @ atoms) ** 2, axis=1))
        return cls(vectors.words, csr_array(codes), atoms, float(error))

    def embedding(self) -> Embedding:
        return Embedding(self.words, self.codes.toarray())


@cached
def _lasso_coding(
    vectors: Embedding, n_atoms: int, penalty: float, positive: bool, tau: float, steps: int, seed: int
) -> Coding:
    atoms = learn_lasso(vectors.vectors, n_atoms, penalty, positive, tau, steps, seed)
    return Coding.of(vectors, lasso(vectors.vectors, atoms, penalty, positive, tolerance=0.05), atoms)


@cached
def _ksvd_coding(vectors: Embedding, n_atoms: int, k: int, passes: int, seed: int) -> Coding:
    atoms = learn_ksvd(vectors.vectors, n_atoms, k, passes, seed)
    return Coding.of(vectors, omp(vectors.vectors, atoms, k), atoms)


def coding(embedding: Embedding, method: Method, settings: Settings, seed: int = 0) -> Coding:
    """Learn atoms and codes for the first `code_words` words. It needs the Sparse settings."""
    if method not in METHODS:
        raise InputError(f"method = {method!r}: it must be one of {', '.join(METHODS)}")
    X = embedding.vectors[: settings.code_words].astype(np.float32)
    # One scale for all the words gives the penalty the same meaning for any learner's vectors.
    vectors = Embedding(embedding.words[: len(X)], X / (np.linalg.norm(X) / len(X) ** 0.5 or 1))
    if method == "k-SVD":
        return _ksvd_coding(vectors, settings.ksvd_atoms, settings.ksvd_nonzeros, settings.ksvd_passes, seed)
    penalty, tau, positive = settings.lasso_penalty, settings.atom_penalty, method == "non-negative"
    return _lasso_coding(vectors, settings.lasso_atoms, penalty, positive, tau, settings.lasso_steps, seed)


@cached
def code_stability(first: Embedding, second: Embedding, kind: Map, seed: int) -> Stability:
    """`stability` of two embeddings of the same words, remembered because wide maps are slow to fit."""
    return stability(first.vectors, second.rows(first.words), kind, seed=seed)

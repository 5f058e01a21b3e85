"""Timed trials of a learner on two disjoint texts, and the settings that tuning chose for the peers."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.base import clone

from hebbnb.cache import cached
from hebbnb.controls import other_seed
from hebbnb.experiments.scores import Halves
from hebbnb.experiments.training import fit_timed
from hebbnb.learn.base import Learner
from hebbnb.metrics.translation import held_out_translation

# What benchmarks/tune_learners.py chose, on English and French.
TUNED: dict[str, dict[str, Any]] = {
    "PPMI-SVD": {"near": 3, "power": 1.5, "radius": 30},
    "GloVe": {"radius": 15, "boundary": "none"},
    "CBOW": {"radius": 2, "rate": 0.1, "negatives": 10},
    "skip-gram": {"epochs": 20, "subsample": 1e-4},
}


@dataclass(frozen=True)
class Trial:
    """The paired vectors, the rank of each word's partner, and the CPU seconds to train on both texts."""

    A: np.ndarray
    B: np.ndarray
    ranks: np.ndarray
    seconds: float


@cached
def trial(learner: Learner, halves: Halves, seed: int) -> Trial:
    """Train on each text alone, and score by held-out translation."""
    source, first = fit_timed(clone(learner).set_params(seed=seed), halves.source)
    target, second = fit_timed(clone(learner).set_params(seed=other_seed(seed)), halves.target)
    words, partners = zip(*halves.pairs, strict=True)
    A, B = source.rows(words), target.rows(partners)
    return Trial(A, B, held_out_translation(A, B, seed=seed).ranks, first + second)

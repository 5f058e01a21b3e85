"""The steps of Part III: disjoint texts, and the learners and controls that are scored on them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from hebbnb import controls
from hebbnb.controls import other_seed
from hebbnb.course.bitext import Bitext
from hebbnb.course.cache import cached
from hebbnb.course.params import Settings
from hebbnb.course.part_two import fit_timed, train_together
from hebbnb.data.corpus import Corpus
from hebbnb.embedding import Embedding
from hebbnb.errors import NotEnoughData
from hebbnb.learn.base import Learner
from hebbnb.learn.hebbian import Hebbian
from hebbnb.learn.names import LEARNERS, learner_class
from hebbnb.metrics.neighbours import k_recall
from hebbnb.metrics.rotations import procrustes
from hebbnb.metrics.scorecard import measure
from hebbnb.metrics.translation import held_out_translation

MIN_COUNT, FEWEST_PAIRS = 5, 40


def frequent(word: str, corpus: Corpus) -> bool:
    """Whether every learner gives the word a vector."""
    return word in corpus.index and corpus.counts[corpus.index[word]] >= MIN_COUNT


@dataclass(frozen=True)
class Halves:
    """The source's first half, the target's second, the source's second, and the pairs common in all."""

    source: Corpus
    target: Corpus
    more_source: Corpus
    pairs: list[tuple[str, str]]

    @classmethod
    def of(cls, bitext: Bitext) -> "Halves":
        source, target = bitext.disjoint()
        more = bitext.source.select(slice(len(source), None))
        pairs = [
            (s, t)
            for s, t in bitext.lexicon
            if frequent(s, source) and frequent(s, more) and frequent(t, target)
        ]
        if len(pairs) < FEWEST_PAIRS:
            raise NotEnoughData(
                f"this chapter needs {FEWEST_PAIRS} translation pairs whose words occur {MIN_COUNT} times in "
                f"each half of the text, and there are {len(pairs)}: give a longer text, lower drop_top or "
                "raise take"
            )
        return cls(source, target, more, pairs)


def paired_vectors(
    learner: Learner, source: Corpus, target: Corpus, pairs: Iterable[tuple[str, str]]
) -> controls.Paired:
    """Train on each text alone, from different random starts, and pick out the pairs."""
    words, partners = zip(*pairs, strict=True)
    (first, second), _ = _train_both(learner, source, target)
    return first.rows(words), second.rows(partners)


def _train_both(learner: Learner, source: Corpus, target: Corpus) -> tuple[list[Embedding], float]:
    second = clone(learner).set_params(seed=other_seed(learner.get_params()["seed"]))
    # Paper 1's nets are quick to train, and a sweep of them would fill the cache.
    fit = fit_timed if isinstance(learner, Hebbian) else train_together
    return fit([learner, second], [source, target])


def learners(settings: Settings) -> dict[str, Learner]:
    """Every learner that sees no letters, at its defaults but for `dim` and `seed`. Paper 1's net is first."""
    found: dict[str, Learner] = {}
    for name in LEARNERS:
        if name == "Hebbian":
            found["paper 1's net"] = Hebbian(
                settings.dim, settings.winners, settings.rate, seed=settings.seed
            )
        elif name != "fastText" and (settings.with_word2vec or name not in ("CBOW", "skip-gram")):
            found[name] = learner_class(name)(dim=settings.dim, seed=settings.seed)
    return found


def _every_score(A: np.ndarray, B: np.ndarray, seed: int) -> dict[str, float]:
    fit = procrustes(A, B)
    return measure(A, B, seed) | {"distance": fit.distance, "ratio": fit.ratio, "k_recall": k_recall(A, B)}


@cached
def control_scores(learner: Learner, halves: Halves, seed: int) -> pd.DataFrame:
    """A row for each of `controls.conditions`. The columns are the scorecard's, then paper 1's on raw vectors."""
    found = controls.conditions(learner, halves.source, halves.target, halves.more_source, halves.pairs, seed)
    return pd.DataFrame({name: _every_score(A, B, seed) for name, (A, B) in found.items()}).T


# What benchmarks/tune_learners.py chose, on English and French.
TUNED: dict[str, dict[str, Any]] = {
    "PPMI-SVD": {"near": 3, "power": 1.5, "radius": 30},
    "GloVe": {"radius": 15, "boundary": "none"},
    "CBOW": {"radius": 2, "rate": 0.1, "negatives": 10},
    "skip-gram": {"epochs": 20, "subsample": 1e-4},
    "fastText": {"rate": 0.05, "longest": 4, "epochs": 10},
}
# And what it chose on the large English corpus, by SimLex-999 and half of the analogies.
TUNED_FOR_ENGLISH: dict[str, dict[str, Any]] = {
    "two-stage": {"letters": 0.4, "leak": 2000.0, "radius": 30},
    "skip-gram": {"subsample": 1e-4, "rate": 0.05},
    "fastText": {"subsample": 1e-4, "rate": 0.05},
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
    (source, target), seconds = _train_both(
        clone(learner).set_params(seed=seed), halves.source, halves.target
    )
    words, partners = zip(*halves.pairs, strict=True)
    A, B = source.rows(words), target.rows(partners)
    return Trial(A, B, held_out_translation(A, B, seed=seed).ranks, seconds)

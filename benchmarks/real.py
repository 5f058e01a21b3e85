"""Large sets of vectors from real text, for the steps that take vectors."""

from functools import cache

import numpy as np

from hebbnb import TwoStageHebbian
from hebbnb.course import params
from hebbnb.course.part_two import large_corpus, train


@cache
def english_halves(dim: int) -> tuple[np.ndarray, np.ndarray]:
    """Two-stage vectors from each half of the 8M words of English, row for row and by falling frequency."""
    corpus = large_corpus(params.validate({"data": "real"}))
    halves = enumerate(corpus.halves("even-odd"))
    even, odd = (train(TwoStageHebbian(dim, seed=seed), half) for seed, half in halves)
    words = [word for word in corpus.words if word in even and word in odd]
    return even.rows(words), odd.rows(words)

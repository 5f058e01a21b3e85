"""Floors and ceilings: what a score reads with no meaning to find, and with no second language to cross."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hebbnb.data.corpus import Corpus
from hebbnb.data.lexicon import word_pairs
from hebbnb.embedding import Embedding
from hebbnb.errors import NotEnoughData
from hebbnb.metrics.neighbours import nearest, neighbour_lists, relisted, shared_neighbours
from hebbnb.metrics.translation import TIE, standardise
from hebbnb.support.arrays import paired, require_whole, row_cosines, unit_rows

BAND = 10  # words in a frequency band
Paired = tuple[np.ndarray, np.ndarray]


def other_seed(seed: int) -> int:
    """The second language's seed. With the same one, words of equal frequency rank would start alike."""
    return seed ^ 2**30


def shuffled_bands(n: int, band: int | None, rng: np.random.Generator) -> list[np.ndarray]:
    """Cut the frequency ranks 0 … n − 1 into runs of about `band`, and shuffle each. None means one run."""
    n_bands = max(n // band, 1) if band else 1
    return [rng.permutation(ranks) for ranks in np.array_split(np.arange(n), n_bands)]


def mismatch(n: int, seed: int = 0, band: int | None = None) -> np.ndarray:
    """A shuffle of 0 … n − 1 that leaves nothing in place, and stays within runs of about `band` numbers."""
    order = np.arange(n)
    for ring in shuffled_bands(n, band, np.random.default_rng(seed)):
        order[ring] = np.roll(ring, 1)
    return order


def calibrated_recall(A: np.ndarray, B: np.ndarray, k: int = 10, shuffles: int = 5) -> float:
    """k-recall by cosine, rescaled: 1 at best, and 0 for a lexicon shuffled within frequency bands.

    The rows must run from the most to the least frequent word.
    """
    require_whole(1, shuffles=shuffles)
    first, second = (neighbour_lists(unit_rows(side), k) for side in paired(A, B))

    def recall(order: np.ndarray) -> float:
        return float(shared_neighbours(first, relisted(second, order)).mean())

    floor = float(np.mean([recall(mismatch(len(first), seed, BAND)) for seed in range(shuffles)]))
    return (recall(np.arange(len(first))) - floor) / (1 - floor) if floor < 1 else 0.0


def _closest(X: np.ndarray) -> np.ndarray:
    """Each unit row's cosine with the nearest other row."""
    X = X.astype(np.float32)
    return nearest(X, X, 2)[1][:, 1]


def follows_order(A: np.ndarray) -> np.ndarray:
    """Mark each row whose nearest neighbour is the row before or after it, as in a code for frequency."""
    X = standardise(A)
    steps = np.einsum("ij,ij->i", X[:-1], X[1:])
    return np.maximum(np.r_[-1, steps], np.r_[steps, -1]) >= _closest(X) - TIE


def looks_random(A: np.ndarray) -> bool:
    """Whether words lie no nearer to their neighbours than they do once each column has been shuffled."""
    X = unit_rows(A)
    real, scrambled = (_closest(standardise(M)) for M in (X, np.random.default_rng(0).permuted(X, axis=0)))
    return bool(real.mean() - scrambled.mean() < 8 * scrambled.std() / np.sqrt(len(X)))


def shared_start(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    """Mark the pairs that hold the same random numbers, as two untrained nets with one seed do."""
    if A.shape == B.shape:
        copies = row_cosines(A, B) > 1 - TIE
        if copies.any() and looks_random(A) and looks_random(B):
            return copies
    return np.zeros(len(A), bool)


def positions(corpus: Corpus, stretches: int = 100) -> Embedding:
    """Vectors that know only where a word occurs: the roots of its counts in equal stretches of the text."""
    stretch = np.arange(corpus.n_tokens) * stretches // corpus.n_tokens
    cells = corpus.ids.astype(np.int64) * stretches + stretch
    counts = np.bincount(cells, minlength=len(corpus.words) * stretches)
    return Embedding(corpus.words, np.sqrt(counts.reshape(-1, stretches)))


def conditions(
    learner: Any,
    source: Corpus,
    target: Corpus,
    more_source: Corpus,
    pairs: Sequence[tuple[str, str]],
    seed: int = 0,
) -> dict[str, Paired]:
    """The paired vectors that a learner gives, beside four floors and a ceiling.

    `learner` is any estimator with `seed` and `epochs`. `more_source` is other text in the source's
    language, and `pairs`, from most to least frequent, must have vectors in all three texts.
    """
    from sklearn.base import clone

    if not (pairs := word_pairs(pairs)):
        raise NotEnoughData("there are no pairs of words to score")
    words, partners = zip(*pairs, strict=True)

    def learn(corpus: Corpus, wanted: Sequence[str], seed: int, **changes: int) -> np.ndarray:
        embedding = clone(learner).set_params(seed=seed, **changes).fit(corpus).embedding_
        if absent := [word for word in wanted if word not in embedding]:
            raise NotEnoughData(f"{absent[0]!r} is too rare in {corpus.name} to have a vector: leave it out")
        return embedding.rows(wanted)

    other = other_seed(seed)
    A, B = learn(source, words, seed), learn(target, partners, other)
    return {
        "trained": (A, B),
        "untrained": (learn(source, words, seed, epochs=0), learn(target, partners, other, epochs=0)),
        "shuffled text": (
            learn(source.shuffled(seed), words, seed),
            learn(target.shuffled(other), partners, other),
        ),
        "shuffled lexicon": (A, B[mismatch(len(B), seed)]),
        "shuffled in bands": (A, B[mismatch(len(B), seed, BAND)]),
        "one language": (A, learn(more_source, words, other)),
    }

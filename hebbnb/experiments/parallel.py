"""A text and its translation, with their passages aligned and their words linked."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import sparse

from hebbnb.cache import cached
from hebbnb.data import datasets, europarl, generated, induce
from hebbnb.data.corpus import Corpus
from hebbnb.data.text import read_corpus
from hebbnb.data.tokens import join_names, lemmatise
from hebbnb.errors import NotEnoughData

GENERATED_TOKENS = 300_000
MIN_SENTENCES, MIN_PAIRS = 50, 20
# Passages left out between the halves of unaligned texts, in case the alignment is a little off there.
MARGIN = 5


@dataclass(frozen=True)
class Parallel:
    """Two texts, and what they themselves tell of each other.

    A row of `passages` holds a passage's first and past-the-last sentence in `source`, then in `target`.
    If `aligned`, sentence i translates sentence i; otherwise the passages were found by `induce`.
    `links` counts how often each source word is linked with each target word.
    """

    source: Corpus
    target: Corpus
    aligned: bool
    passages: np.ndarray
    links: sparse.csr_array

    def disjoint(self) -> tuple[Corpus, Corpus]:
        """The source's first half and the target's second, so that no sentence meets its translation."""
        if not len(self.passages):
            raise NotEnoughData("the two texts could not be aligned: one must be a translation of the other")
        sizes = np.diff(self.source.starts[self.passages[:, :2]]).ravel()
        middle = int(np.searchsorted(sizes.cumsum(), sizes.sum() / 2))
        later = min(middle + MARGIN * (not self.aligned), len(self.passages) - 1)
        return (
            self.source.select(slice(self.passages[middle, 1])),
            self.target.select(slice(self.passages[later, 3], None)),
        )


def built_in(
    data: str, source: str, target: str, max_tokens: int, names: str, lemmas: bool, sample: int = 0
) -> Parallel:
    if data == "real" or datasets.use_real(data):
        return _europarl(europarl.europarl_file(source, target), source, target, max_tokens, names, lemmas)
    return _generated(min(max_tokens or GENERATED_TOKENS, GENERATED_TOKENS), sample, names, lemmas)


@cached
def _europarl(path: Path, source: str, target: str, max_tokens: int, names: str, lemmas: bool) -> Parallel:
    first, second, links = europarl.read_europarl(path, source, target)
    first = first.head(max_tokens)
    second = second.select(slice(len(first)))
    return _linked(first, second, links[links[:, 0] < first.n_tokens], names, lemmas)


@cached
def _generated(n_tokens: int, sample: int, names: str, lemmas: bool) -> Parallel:
    pair = generated.languages(n_tokens, sample)
    source, target = pair.source, pair.target
    # Link each token with some token of its true translation: only the words are counted.
    truth = dict(pair.pairs)
    first_seen = np.unique(target.ids, return_index=True)[1]
    partners = first_seen[[target.index[truth[word]] for word in source.words]][source.ids]
    return _linked(source, target, np.column_stack([np.arange(source.n_tokens), partners]), names, lemmas)


def _linked(source: Corpus, target: Corpus, links: np.ndarray, names: str, lemmas: bool) -> Parallel:
    """Prepare two aligned texts, and count the `links` between their tokens word by word."""
    sides, linked = [], []
    for corpus, offsets in zip((source, target), links.T, strict=True):
        joined = join_names(corpus, names)
        # Joining a name turns spaces into underscores, so every letter keeps its place.
        moved = np.searchsorted(_letter_ends(joined), _letter_ends(corpus))
        sides.append(lemmatise(joined) if lemmas else joined)
        linked.append(sides[-1].ids[moved[offsets]])
    counts = sparse.csr_array((np.ones(len(links), int), linked), [len(side.words) for side in sides])
    passages = np.arange(len(source))[:, None] + [0, 1, 0, 1]
    return Parallel(sides[0], sides[1], True, passages, counts)


def _letter_ends(corpus: Corpus) -> np.ndarray:
    return np.array([len(word) + 1 for word in corpus.words])[corpus.ids].cumsum()


@cached
def own_texts(
    source_path: Path, target_path: Path, first: str, second: str, max_tokens: int, names: str, lemmas: bool
) -> Parallel:
    source, target = (
        join_names(read_corpus(*text), names) for text in [(source_path, first), (target_path, second)]
    )
    for corpus in (source, target):
        if len(corpus) < MIN_SENTENCES:
            raise NotEnoughData(
                f"{corpus.name} is too short: it needs {MIN_SENTENCES} sentences, and has {len(corpus)}"
            )
    if lemmas:
        source, target = lemmatise(source), lemmatise(target)
    passages = induce.find_passages(source, target)
    if len(induce.confident_pairs(source, target, passages)) < MIN_PAIRS:
        passages = passages[:0]  # some lengths match by luck in any two texts
    if 0 < max_tokens < source.n_tokens:
        source = source.head(max_tokens)
        passages = passages[passages[:, 1] <= len(source)]
        target = target.select(slice(passages[-1, 3])) if len(passages) else target.head(max_tokens)
    return Parallel(source, target, False, passages, induce.link_words(source, target, passages))

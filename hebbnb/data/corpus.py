"""A text as integer arrays, and the ways to cut it."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, pairwise
from typing import Literal

import numpy as np

from hebbnb.errors import InputError
from hebbnb.support.allowed import Boundary
from hebbnb.support.arrays import digest, runs

_LAYERS = ("lemmas", "tags", "features")
Cut = Literal["even-odd", "begin-end"]


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """A text that iterates over its sentences, each a list of words.

    `words` lists the vocabulary from most to least frequent, and `ids` holds one index into it a token.
    Sentence s is `ids[starts[s]:starts[s + 1]]`, and lies in paragraph number `paragraphs[s]`.
    A tagged text also has `lemmas`, `tags` and `features`: corpora that run beside it, token for token.
    """

    words: list[str]
    ids: np.ndarray
    starts: np.ndarray
    paragraphs: np.ndarray
    language: str = ""
    name: str = "text"
    generated: bool = False
    lemmas: "Corpus | None" = field(default=None, kw_only=True)
    tags: "Corpus | None" = field(default=None, kw_only=True)
    features: "Corpus | None" = field(default=None, kw_only=True)

    @classmethod
    def from_sentences(
        cls, sentences: Iterable[Sequence[str]], language: str = "", name: str = "text"
    ) -> "Corpus":
        """Read token lists once. Each is one sentence and one paragraph; empty ones keep their place."""
        index: dict[str, int] = defaultdict(count().__next__)
        ids, starts = array("i"), array("q", [0])
        for sentence in sentences if isinstance(sentences, Iterable) else [sentences]:
            if isinstance(sentence, str) or not isinstance(sentence, Iterable):
                kind = "string" if isinstance(sentence, str) else type(sentence).__name__
                raise InputError(f"a sentence must be a list of words, not a {kind}: see hebbnb.read_text")
            ids.extend(map(index.__getitem__, sentence))
            starts.append(len(ids))
        if strays := [word for word in index if not isinstance(word, str)]:
            raise InputError(f"a word must be a string, not {strays[0]!r}")
        paragraphs = np.arange(len(starts) - 1)
        return cls(list(index), np.asarray(ids), np.asarray(starts), paragraphs, language, name).ranked()

    @classmethod
    def join(cls, parts: Sequence["Corpus"], name: str) -> "Corpus":
        """One text after another. A layer is kept if every part has it."""
        index: dict[str, int] = defaultdict(count().__next__)
        ids = [np.array([index[w] for w in part.words], np.int32)[part.ids] for part in parts]
        lengths = np.concatenate([np.diff(part.starts) for part in parts])
        opens = np.concatenate([np.diff(part.paragraphs, prepend=-1) != 0 for part in parts])
        layers = {
            layer: cls.join([getattr(part, layer) for part in parts], name)
            for layer in _LAYERS
            if all(getattr(part, layer) is not None for part in parts)
        }
        starts, paragraphs = np.r_[0, lengths.cumsum()], opens.cumsum() - 1
        language, generated = parts[0].language, any(part.generated for part in parts)
        ids_joined = np.concatenate(ids)
        return cls(list(index), ids_joined, starts, paragraphs, language, name, generated, **layers).ranked()

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, sentence: int) -> list[str]:
        sentence = range(len(self))[sentence]
        return self._spell(self.starts[sentence], self.starts[sentence + 1])

    def __iter__(self) -> Iterator[list[str]]:
        return (self._spell(start, stop) for start, stop in pairwise(self.starts.tolist()))

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {self.n_tokens:,} tokens of {len(self.words):,} words>"

    def _spell(self, start: int, stop: int) -> list[str]:
        return list(map(self.words.__getitem__, self.ids[start:stop].tolist()))

    @property
    def n_tokens(self) -> int:
        return len(self.ids)

    @cached_property
    def counts(self) -> np.ndarray:
        """How often each of `words` occurs."""
        # bincount copies its input to int64, so a large text goes in pieces.
        pieces = np.array_split(self.ids, 1 + self.n_tokens // 4_000_000)
        return np.sum([np.bincount(piece, minlength=len(self.words)) for piece in pieces], axis=0)

    @cached_property
    def index(self) -> dict[str, int]:
        """Each word's place in `words`, which is its frequency rank from 0."""
        return {word: rank for rank, word in enumerate(self.words)}

    @cached_property
    def digest(self) -> str:
        layers = [f"{name}{layer.digest}" for name, layer in self._layers().items()]
        return digest(repr(self.words), self.ids, self.starts, self.paragraphs, self.language, *layers)

    def _layers(self) -> dict[str, "Corpus"]:
        return {name: getattr(self, name) for name in _LAYERS if getattr(self, name) is not None}

    def ranked(self) -> "Corpus":
        """The same text with unused words dropped, and the rest ordered by frequency, then spelling."""
        by_spelling = np.array(sorted(np.flatnonzero(self.counts).tolist(), key=self.words.__getitem__), int)
        order = by_spelling[np.argsort(-self.counts[by_spelling], kind="stable")].tolist()
        if order == list(range(len(order))) and self.ids.dtype == np.int32:  # no word has moved
            return replace(self, words=self.words[: len(order)])
        rank = np.zeros(len(self.words), np.int32)
        rank[order] = np.arange(len(order))
        return replace(self, words=[self.words[i] for i in order], ids=rank[self.ids])

    def offsets(self, boundary: Boundary) -> np.ndarray:
        """The token offsets that a window may not cross, from 0 to `n_tokens`."""
        if boundary == "sentence":
            return self.starts
        if boundary == "paragraph":
            return np.r_[self.starts[:-1][np.diff(self.paragraphs, prepend=-1) != 0], self.n_tokens]
        return np.array([0, self.n_tokens])

    def _take(self, tokens: np.ndarray, starts: np.ndarray, paragraphs: np.ndarray) -> "Corpus":
        layers = {name: layer._take(tokens, starts, paragraphs) for name, layer in self._layers().items()}
        taken = replace(self, ids=self.ids[tokens], starts=starts, paragraphs=paragraphs, **layers)  # type: ignore[arg-type]
        return taken.ranked()

    def select(self, sentences: np.ndarray | slice) -> "Corpus":
        """Some sentences, in their original order: a mask, a slice or their numbers."""
        chosen = np.zeros(len(self), bool)
        chosen[sentences] = True
        lengths = np.diff(self.starts)
        return self._take(chosen.repeat(lengths), np.r_[0, lengths[chosen].cumsum()], self.paragraphs[chosen])

    def keep(self, tokens: np.ndarray) -> "Corpus":
        """The tokens marked in a mask. Every sentence keeps its place, even if it is left empty."""
        starts = self.starts - np.searchsorted(np.flatnonzero(~tokens), self.starts)
        return self._take(tokens, starts, self.paragraphs)

    def head(self, n_tokens: int) -> "Corpus":
        """The first sentences, up to the one that reaches `n_tokens`. Zero means all of them."""
        if not 0 < n_tokens < self.n_tokens:
            return self
        return self.select(slice(np.searchsorted(self.starts, n_tokens)))

    def thinned(self, share: float) -> "Corpus":
        """That share of the text, as runs of fifty sentences spread evenly through it."""
        run = np.arange(len(self)) // 50
        # A run is kept whenever the number of runs that are due passes a whole number.
        return self.select(np.ceil((run + 1) * share) > np.ceil(run * share))

    def halves(self, cut: Cut) -> tuple["Corpus", "Corpus"]:
        """Alternate paragraphs (sentences, if paragraphs are few), or the first and the second half."""
        first = self._in_first_half(cut)
        return self.select(first), self.select(~first)

    def _in_first_half(self, cut: Cut) -> np.ndarray:
        if cut == "begin-end":
            return self.starts[:-1] < self.n_tokens / 2
        if cut != "even-odd":
            raise InputError(f"cut = {cut!r}: choose even-odd or begin-end")
        numbers = np.unique(self.paragraphs, return_inverse=True)[1]
        if numbers.max(initial=0) < 100:
            numbers = np.arange(len(self))
        return numbers % 2 == 0

    def shared_between_halves(self, cut: Cut) -> float:
        """Of the tokens in sentences of eight words or more, the share whose sentence is in both halves.

        Shorter sentences, such as "Thank you", recur in any text.
        """
        lengths = np.diff(self.starts)
        if not (long := lengths >= 8).any():
            return 0.0
        kinds, first = self._sentence_kinds, self._in_first_half(cut)
        shared = np.isin(kinds, kinds[first]) & np.isin(kinds, kinds[~first])
        return float(np.average(shared[long], weights=lengths[long]))

    @cached_property
    def _sentence_kinds(self) -> np.ndarray:
        """A small number for each sentence, which only its copies share."""
        marks = [hash(self.ids[a:b].tobytes()) for a, b in pairwise(self.starts.tolist())]
        return np.unique(marks, return_inverse=True)[1]

    def shuffled(self, seed: int) -> "Corpus":
        """The same tokens in a random order: frequencies stay, and every context is lost."""
        order = np.random.default_rng(seed).permutation(self.n_tokens)
        return self._take(order, self.starts, self.paragraphs)

    def map_words(self, change: Callable[[str], str]) -> "Corpus":
        """Replace each word by `change(word)`. Words that become the same are merged."""
        index: dict[str, int] = defaultdict(count().__next__)
        new_ids = np.array([index[change(word)] for word in self.words], np.int32)
        return replace(self, words=list(index), ids=new_ids[self.ids]).ranked()

    def expand(self, kinds: np.ndarray, pieces: "Corpus") -> "Corpus":
        """Replace token t by all the words of sentence `kinds[t]` of `pieces`. The layers are dropped."""
        lengths = np.diff(pieces.starts)[kinds]
        ids, starts = pieces.ids[runs(pieces.starts[kinds], lengths)], np.r_[0, lengths.cumsum()][self.starts]
        return replace(self, words=pieces.words, ids=ids, starts=starts, **dict.fromkeys(_LAYERS)).ranked()  # type: ignore[arg-type]

"""Finding the rows of two embeddings that belong together, and accounting for the rest."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from hebbnb.data.lexicon import name_pairs, require_match, word_pairs
from hebbnb.embedding import Embedding
from hebbnb.errors import InputError

_CAUSES = {
    "missing": "missing from one side",
    "zero": "with a zero vector",
    "repeated": "that use a word again",
    "not_sampled": "outside a random sample",
}


@dataclass(frozen=True)
class Coverage:
    """What became of the `listed` pairs. Without a lexicon, each word of the first embedding lists one.

    `examples` names a few of a lexicon's pairs that are `missing`, `zero` or `repeated`.
    """

    listed: int
    missing: int
    zero: int
    repeated: int
    not_sampled: int
    scored: int
    examples: dict[str, list[str]] = field(default_factory=dict, compare=False)

    def __str__(self) -> str:
        losses = []
        for kind, cause in _CAUSES.items():
            if count := getattr(self, kind):
                examples = f" ({', '.join(self.examples[kind])})" if kind in self.examples else ""
                losses.append(f"{count:,} {cause}{examples}")
        scored = f"{self.scored:,} of {self.listed:,} pairs scored"
        return f"{scored}; left out: {', '.join(losses)}." if losses else f"{scored}."


def _fold_case(word: str) -> str:
    return unicodedata.normalize("NFC", word.lower())


def finder(embedding: Embedding) -> Callable[[str], int | None]:
    """What finds a word's row: as spelt, or else the first that differs only in case."""

    @cache  # Most words are found as they are spelt.
    def folded() -> dict[str, int]:
        return {_fold_case(word): row for word, row in reversed(embedding.index.items())}

    return lambda word: embedding.index[word] if word in embedding else folded().get(_fold_case(word))


def pair_rows(
    a: Embedding, b: Embedding, lexicon: Iterable[tuple[str, str]] | None, most: int
) -> tuple[np.ndarray, np.ndarray, Coverage]:
    """At most `most` one-to-one pairs of rows, in the order of `a`. A word keeps its first usable partner."""
    if lexicon is None and a.index.keys().isdisjoint(b.index):
        raise InputError("the two sets of vectors have no word in common: give a lexicon that pairs them")
    pairs = [(word, word) for word in a.words] if lexicon is None else word_pairs(lexicon)
    in_a, in_b = (side.index.get if lexicon is None else finder(side) for side in (a, b))
    alive_a, alive_b = (side.vectors.any(axis=1).tolist() for side in (a, b))
    lost: dict[str, list[tuple[str, str]]] = {"missing": [], "zero": [], "repeated": []}
    partners, taken = {}, set()
    for pair in pairs:
        i, j = in_a(pair[0]), in_b(pair[1])
        if i is None or j is None:
            lost["missing"].append(pair)
        elif not (alive_a[i] and alive_b[j]):
            lost["zero"].append(pair)
        elif i in partners or j in taken:
            lost["repeated"].append(pair)
        else:
            partners[i] = j
            taken.add(j)
    rows = np.sort(np.random.default_rng(0).permutation(sorted(partners))[:most]).astype(np.int64)
    missing, zero, repeated = map(len, lost.values())
    coverage = Coverage(len(pairs), missing, zero, repeated, len(partners) - len(rows), len(rows))
    if lexicon is not None:
        swapped = sum(None not in (in_a(target), in_b(source)) for source, target in pairs)
        require_match(len(pairs), len(pairs) - missing, swapped)
        coverage.examples.update({kind: name_pairs(some) for kind, some in lost.items() if some})
    return rows, np.array([partners[row] for row in rows], np.int64), coverage

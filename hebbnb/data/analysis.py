"""A word's lemma, tag and features: putting them on a corpus, and reading them off."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from hebbnb.data.corpus import Corpus
from hebbnb.errors import InputError


class Analysis(NamedTuple):
    word: str
    lemma: str
    tag: str
    features: str = "_"


def annotated(raw: Corpus, analyse: Callable[[str], Analysis]) -> Corpus:
    """A corpus with lemmas, tags and features. Each distinct token of `raw` is analysed once."""
    analyses = {token: analyse(token) for token in raw.words}
    words, lemmas, tags, features = (
        raw.map_words(dict(zip(analyses, column, strict=True)).__getitem__)
        for column in (zip(*analyses.values(), strict=True) if analyses else [()] * 4)
    )
    return replace(words, lemmas=lemmas, tags=tags, features=features)


def analyses(corpus: Corpus) -> tuple[list[Analysis], np.ndarray]:
    """The distinct analyses in a tagged corpus, and which of them each token has."""
    if corpus.lemmas is None or corpus.tags is None or corpus.features is None:
        raise InputError(f"{corpus.name} has no lemmas, tags and features: read it from CoNLL-U")
    layers = [corpus, corpus.lemmas, corpus.tags, corpus.features]
    first = kinds = np.zeros(corpus.n_tokens, np.int64)
    for layer in layers:
        _, first, kinds = np.unique(kinds * len(layer.words) + layer.ids, True, True)
    columns = [[layer.words[i] for i in layer.ids[first].tolist()] for layer in layers]
    return list(map(Analysis, *columns)), kinds

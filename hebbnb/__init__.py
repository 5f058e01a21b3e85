"""Hebbian word vectors, and how to tell what a score is worth."""

from importlib import import_module
from typing import Any

__version__ = "0.2.0"

# Names load on first use, so that `import hebbnb` does not wait for numba and scikit-learn.
_HOMES = {
    "InputError": "errors",
    "Embedding": "embedding",
    "Corpus": "data.corpus",
    "Lexicon": "data.lexicon",
    "read_text": "data.text",
    "read_conllu": "data.conllu",
    "read_vectors": "data.vectors",
    "read_lexicon": "data.lexicon",
    "Hebbian": "learn.hebbian",
    "TwoStageHebbian": "learn.two_stage",
    "GloVe": "learn.glove",
    "PPMISVD": "learn.ppmi",
    "SkipGram": "learn.word2vec",
    "CBOW": "learn.word2vec",
    "compare": "comparison",
}
_MODULES = {
    "sparse": "learn.sparse",
    "metrics": "metrics",
    "noise": "noise",
    "controls": "controls",
    "morphology": "morphology",
    "plots": "plots",
}
__all__ = [*_HOMES, *_MODULES]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"hebbnb.{_HOMES[name]}"), name)
    if name in _MODULES:
        return import_module(f"hebbnb.{_MODULES[name]}")
    raise AttributeError(f"module 'hebbnb' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__

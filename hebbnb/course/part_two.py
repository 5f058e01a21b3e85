"""The steps of Part II: its corpora, the vectors trained on them, and sparse codes of those."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal, get_args

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import clone

from hebbnb.course.cache import cached
from hebbnb.course.params import Settings
from hebbnb.data import generated
from hebbnb.data.conllu import is_conllu
from hebbnb.data.corpus import Corpus, Cut
from hebbnb.data.files.decode import list_files
from hebbnb.data.grammar import hunspell
from hebbnb.data.grammar.stems import gluten_free
from hebbnb.data.named import datasets, english, tagged
from hebbnb.data.text import read_corpus
from hebbnb.embedding import Embedding
from hebbnb.errors import InputError, NotEnoughData
from hebbnb.learn.base import Learner
from hebbnb.learn.glove import GloVe
from hebbnb.learn.names import learner_class
from hebbnb.learn.sparse_dictionary import learn_ksvd, learn_lasso
from hebbnb.metrics.stability import Map, Stability, stability
from hebbnb.sparse import lasso, omp
from hebbnb.support.arrays import unit_rows
from hebbnb.support.machine import thread_map

Method = Literal["sparse", "non-negative", "k-SVD"]

METHODS: tuple[Method, ...] = get_args(Method)
# The choices of `morph_learner`, and their names in the book.
MORPH_LEARNERS = {"ppmi": "PPMI-SVD", "glove": "GloVe", "two-stage": "two-stage"}
WITHOUT_NERKOR = (
    "NerKor could not be had, so Orwell's 1984 stands in for it. "
    "That is a tenth as much Hungarian, and some verdicts will differ from the book's."
)
GENERATED_TOKENS = 2_000_000
GENERATED_TAGGED_TOKENS = 300_000
FEWEST_WORDS = 20  # that two embeddings must share to be compared


# Corpora

_analysed = cached(hunspell.analysed)
_brown_and_masc = cached(tagged.brown_and_masc)
_english = cached(english.english)
_nerkor = cached(tagged.nerkor)
_orwell = cached(tagged.orwell)


@cached
def own_corpus(path: Path, language: str, n_tokens: int) -> Corpus:
    """The start of a user's text or CoNLL-U. Zero tokens means all of it."""
    return read_corpus(path, language).head(n_tokens)


@cached
def _generated(n_tokens: int) -> Corpus:
    return generated.languages(n_tokens).source


def large_corpus(settings: Settings) -> Corpus:
    """The user's `corpus`, or else the English one, or else a generated language."""
    if settings.corpus:
        return own_corpus(Path(settings.corpus), settings.corpus_language, settings.corpus_tokens)
    if datasets.use_real(settings.data):
        return _english(english.folders(), settings.corpus_tokens)
    return _generated(settings.corpus_tokens or GENERATED_TOKENS)


def tagged_corpus(settings: Settings) -> Corpus:
    """The user's `tagged_corpus`, or else NerKor, or else Orwell's 1984, or else a generated language."""
    if settings.tagged_corpus:
        text = own_corpus(Path(settings.tagged_corpus), settings.tagged_language, settings.corpus_tokens)
        if text.tags is not None:
            return text
        return _analysed(
            text, *hunspell.dictionary_files(settings.tagged_language, settings.hunspell_dictionary)
        )
    if folder := datasets.extra("corpora/nerkor", settings.data):
        return _nerkor(folder, settings.corpus_tokens)
    if datasets.use_real(settings.data):
        return _orwell(tagged.orwell_file("hu")).head(settings.corpus_tokens)
    return generated.languages(settings.corpus_tokens or GENERATED_TAGGED_TOKENS, seed=1).target


def tagged_note(settings: Settings) -> str:
    """What a page must say if another Hungarian text stands in for NerKor."""
    if settings.tagged_corpus or datasets.extra("corpora/nerkor", settings.data):
        return ""
    return WITHOUT_NERKOR if datasets.use_real(settings.data) else ""


def split_corpus(settings: Settings) -> Corpus:
    """`tagged_corpus`, with each stem apart from its suffixes."""
    return gluten_free(tagged_corpus(settings))


def tagged_english(settings: Settings) -> Corpus:
    """The user's `corpus` if it is CoNLL-U, or else Brown and MASC, or else a generated language."""
    if settings.corpus and any(map(is_conllu, list_files(settings.corpus))):
        return own_corpus(Path(settings.corpus), settings.corpus_language, settings.corpus_tokens)
    if datasets.use_real(settings.data):
        return _brown_and_masc(
            datasets.locate("corpora/brown"), datasets.locate("corpora/masc_tagged"), settings.corpus_tokens
        )
    return generated.languages(settings.corpus_tokens or GENERATED_TAGGED_TOKENS, seed=2).source


def four_texts(settings: Settings) -> dict[str, Corpus]:
    """By a short name: generated text with everything planted, with nothing, and the two tagged corpora."""
    size, seed = settings.planted_tokens, settings.seed
    blank = generated.languages(size, seed, topics=False, agreement=False, grammar=False).source
    texts = {
        "planted": replace(generated.languages(size, seed).source, name="the planted text"),
        "blank": replace(blank, name="the blank text"),
    }
    for corpus in (tagged_corpus(settings), tagged_english(settings)):
        name = {"hu": "Hungarian", "en": "English"}.get(corpus.language, corpus.language)
        texts[f"{name} (second)" if name in texts else name] = corpus
    return texts


# Vectors

_word2vec_sample = cached(english.word2vec_sample)


def pretrained(settings: Settings) -> Embedding | None:
    """Good English vectors, lower-cased and not ordered by frequency. None without real data."""
    if not datasets.use_real(settings.data):
        return None
    return _word2vec_sample(datasets.locate("models/word2vec_sample"))


def train(learner: Learner, corpus: Corpus) -> Embedding:
    """The learner's embedding of the corpus. A class that a reader wrote is trained afresh each time."""
    return train_timed(learner, corpus)[0]


def train_timed(learner: Learner, corpus: Corpus) -> tuple[Embedding, float]:
    """What `train` gives, and the CPU seconds that it took when it was first computed."""
    (embedding,), seconds = train_together([learner], [corpus])
    return embedding, seconds


def train_together(learners: Sequence[Learner], corpora: Sequence[Corpus]) -> tuple[list[Embedding], float]:
    """`train_timed` for each learner and its corpus, side by side. The seconds are those of them all."""
    return (_train if all(map(_is_ours, learners)) else fit_timed)(learners, corpora)


def fit_timed(learners: Sequence[Learner], corpora: Sequence[Corpus]) -> tuple[list[Embedding], float]:
    """`train_together`, afresh."""
    if ours := all(map(_is_ours, learners)):
        kind: type = type(learners[0])
        _warm_up(kind)
    start = time.process_time()
    # A reader's own learner may not be safe to run twice at once.
    each = thread_map if ours else map
    embeddings = list(each(lambda learner, corpus: clone(learner).fit(corpus).embedding_, learners, corpora))
    return embeddings, time.process_time() - start


_train = cached(fit_timed)


def _is_ours(learner: Learner) -> bool:
    return type(learner).__module__.startswith("hebbnb.")


@cache
def _warm_up(kind: type) -> None:
    """Keep importing and compiling off the clock."""
    kind(dim=10, min_count=1).fit([list("abcdefgh") * 20])


def glove(settings: Settings, seed: int) -> GloVe:
    """The learner that the four glove_ settings describe."""
    return GloVe(
        dim=settings.glove_dim,
        radius=settings.glove_radius,
        epochs=settings.glove_epochs,
        min_count=settings.glove_min_count,
        seed=seed,
    )


def glove_halves(corpus: Corpus, cut: Cut, settings: Settings, seed: int) -> tuple[Embedding, Embedding]:
    """An embedding of each half. The two start from different random weights, and have their own words."""
    return _train_halves(corpus, cut, glove(settings, seed))


@cached
def _train_halves(corpus: Corpus, cut: Cut, learner: GloVe) -> tuple[Embedding, Embedding]:
    embeddings = []
    for side, half in enumerate(corpus.halves(cut)):
        own_seed = (2 * learner.seed + side) % 2**31
        embeddings.append(clone(learner).set_params(seed=own_seed).fit(half).embedding_)
    return embeddings[0], embeddings[1]


def shared_words(corpus: Corpus, *embeddings: Embedding, limit: int) -> list[str]:
    """The corpus's `limit` most frequent words among those that every embedding has."""
    words = [word for word in corpus.words if all(word in embedding for embedding in embeddings)][:limit]
    if len(words) < FEWEST_WORDS:
        raise NotEnoughData(
            f"comparing parts of {corpus.name} needs {FEWEST_WORDS} words in common, not {len(words)}"
        )
    return words


def word_vectors(corpus: Corpus, settings: Settings, seed: int, kind: str = "", **options: int) -> Embedding:
    """Vectors for the frequent words, of length one and then centred.

    The Morphology settings describe the learner, except for its `kind` and any `options` that are given.
    """
    # The count of the first word that is left out, if any is.
    too_rare = int(corpus.counts[settings.morph_words]) if len(corpus.words) > settings.morph_words else 0
    usual = {"dim": settings.morph_dim, "radius": settings.morph_radius, "min_count": max(5, too_rare + 1)}
    learner = learner_class(MORPH_LEARNERS[kind or settings.morph_learner])(seed=seed, **usual | options)
    embedding = train(learner, corpus)
    directions = unit_rows(embedding.vectors)
    return Embedding(embedding.words, directions - directions.mean(axis=0))


# Sparse codes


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
        """The codes as word vectors. Their zeros are written out, so do not keep many alive."""
        return Embedding(self.words, self.codes.toarray())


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
def _lasso_coding(
    vectors: Embedding, n_atoms: int, penalty: float, positive: bool, tau: float, steps: int, seed: int
) -> Coding:
    atoms = learn_lasso(vectors.vectors, n_atoms, penalty, positive, tau, steps, seed)
    return Coding.of(vectors, lasso(vectors.vectors, atoms, penalty, positive, tolerance=0.05), atoms)


@cached
def _ksvd_coding(vectors: Embedding, n_atoms: int, k: int, passes: int, seed: int) -> Coding:
    atoms = learn_ksvd(vectors.vectors, n_atoms, k, passes, seed)
    return Coding.of(vectors, omp(vectors.vectors, atoms, k), atoms)


@cached
def code_stability(first: Embedding, second: Embedding, kind: Map, seed: int) -> Stability:
    """`stability` of two embeddings of the same words, remembered because wide maps are slow to fit."""
    return stability(first.vectors, second.rows(first.words), kind, seed=seed)

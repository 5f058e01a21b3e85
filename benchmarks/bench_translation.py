"""Held-out translation beside SciPy and scikit-learn, and `Translator` without a lexicon beside its budget."""

from collections.abc import Iterator

import numpy as np
from harness import Row, timed
from real import english_halves
from scipy.linalg import orthogonal_procrustes
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from hebbnb import Corpus, Translator, TwoStageHebbian
from hebbnb.controls import other_seed
from hebbnb.course import params
from hebbnb.course.bitext import europarl_bitext
from hebbnb.course.part_four import load_translations
from hebbnb.course.part_three import Halves
from hebbnb.course.part_two import train
from hebbnb.metrics.translation import held_out_translation, partner_ranks

# Translator was tuned on English and French alone. These pairs were fixed before any of them was tried.
UNTOUCHED = ["es it", "en fi", "da sv", "de nl", "en es", "de fr", "el en"]


def peer(A: np.ndarray, B: np.ndarray) -> tuple[float, float]:
    hits = []
    for held in np.array_split(np.random.default_rng(0).permutation(len(A)), 5):
        known = ~np.isin(np.arange(len(A)), held)
        X, Y = (normalize(M - M[known].mean(axis=0)) for M in (normalize(A), normalize(B)))
        queries = X[held] @ orthogonal_procrustes(X[known], Y[known])[0]
        # On unit rows this ranks as the cosine does, and it is scikit-learn's fastest path.
        search = NearestNeighbors(n_neighbors=10, algorithm="brute", metric="euclidean").fit(Y)
        hits.append(search.kneighbors(queries, return_distance=False) == held[:, None])
    found = np.concatenate(hits)
    return found[:, 0].mean(), found.any(axis=1).mean()


def without_a_lexicon(name: str, source: Corpus, target: Corpus, pairs: list[tuple[str, str]]) -> Row:
    """Both P@1s have the same words and candidates, and neither rotation has seen the pair that it is asked."""
    a, b = train(TwoStageHebbian(), source), train(TwoStageHebbian(seed=other_seed(0)), target)
    words, partners = zip(*((s, t) for s, t in pairs if s in a and t in b), strict=True)
    seconds, fitted = timed(lambda: Translator().fit(a, b))
    ranks = partner_ranks(fitted.source_.rows(words), fitted.target_.rows(partners), np.arange(len(words)))
    ours, taught = np.mean(ranks == 1), held_out_translation(a.rows(words), b.rows(partners)).p_at_1
    quality = (
        f"P@1 {ours:.3f}, {ours / taught:.0%} of a lexicon's {taught:.3f} (target 90%); "
        f"confidence {fitted.confidence_:.2f}, floor {fitted.floor_:.2f}"
    )
    size = f"{name}, {source.n_tokens:,} and {target.n_tokens:,} tokens, {len(words):,} pairs"
    # A fit may fail, but then it must say so.
    return Row("Translator", size, seconds, "budget", 20, 1, quality, fitted.failed_ or ours > taught / 4)


def translator_rows(large: bool) -> Iterator[Row]:
    settings = params.validate({"data": "real"})
    if large:
        texts = load_translations(settings)
        for a, b in map(str.split, UNTOUCHED):
            yield without_a_lexicon(f"{a}–{b}", texts.halves(a)[0], texts.halves(b)[1], texts.pairs(a, b))
    else:
        for a, b in [("en", "fr"), ("de", "en")]:
            halves = Halves.of(europarl_bitext(settings, a, b))
            yield without_a_lexicon(f"{a}–{b}", halves.source, halves.target, halves.pairs)


def turned_copies(n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    A = rng.standard_normal((n, d), np.float32)
    turn = np.linalg.qr(rng.standard_normal((d, d), np.float32))[0]
    return A, A @ turn + d**0.5 / 4 * rng.standard_normal((n, d), np.float32)


def rows(large: bool) -> Iterator[Row]:
    A, B = english_halves(100) if large else turned_copies(10_000, 300)
    seconds, ours = timed(lambda: held_out_translation(A, B))
    peer_seconds, (p_at_1, p_at_10) = timed(lambda: peer(A, B))
    yield Row(
        "Held-out translation",
        f"{len(A):,} × {A.shape[1]}, {'English' if large else 'generated'}",
        seconds,
        "scikit-learn, brute force",
        peer_seconds,
        1,
        f"P@1 {ours.p_at_1:.3f} against {p_at_1:.3f}",
        bool(max(abs(ours.p_at_1 - p_at_1), abs(ours.p_at_10 - p_at_10)) < 1e-3),
    )
    yield from translator_rows(large)

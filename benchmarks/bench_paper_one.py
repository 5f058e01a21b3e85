"""Paper 1's network, its scores and its whole experiment, beside NumPy, gensim, scikit-learn and openTSNE."""

import os
import tracemalloc
from collections.abc import Callable, Iterator
from tempfile import TemporaryDirectory
from unittest.mock import patch

import numpy as np
import pandas as pd
from gensim.models import Word2Vec
from harness import R, Row, timed
from real import english_halves
from scipy.spatial.distance import pdist, squareform
from scipy.special import rel_entr
from sklearn.manifold import TSNE
from sklearn.neighbors import NearestNeighbors

from hebbnb import Corpus, Hebbian, metrics
from hebbnb.course import params
from hebbnb.course.bitext import load_bitext
from hebbnb.course.part_one import Study, score_table, spaces
from hebbnb.metrics.tsne import affinities, tsne
from hebbnb.support.arrays import unit_rows

DENSE_TOKENS = 3000


def rows(large: bool) -> Iterator[Row]:
    settings = params.validate({})
    bitext = load_bitext(settings)
    study = Study.of(bitext, settings)
    Hebbian().fit(study.source.head(100))
    metrics.k_recall(*np.random.default_rng(0).random((2, 20, 3)))
    # The large size also changes the language and the window.
    net, text = (Hebbian(radius=4), bitext.target) if large else (Hebbian(), study.source)
    yield from network(net, text)
    if large:
        yield lsd(*(side[:20_000].astype(float) for side in english_halves(300)), "English")
        yield recall(*(side.astype(float) for side in english_halves(100)), "English")
        words = text.words[:5000]
        yield maps([net.fit(text).embedding_.rows(words)])
    else:
        yield lsd(*noisy_copies(5000, 300), "generated")
        yield recall(*noisy_copies(8000, 100), "generated")
        yield maps([spaces(study, 0, "code")[0][model] for model in ("uniform 4", "unimodal 3", "bimodal 2")])
        yield experiment(study)


def network(net: Hebbian, text: Corpus) -> Iterator[Row]:
    size = f"{text.n_tokens:,} tokens, r = {net.radius}"
    seconds, _ = timed(lambda: net.fit(text), 3)

    # The dense rule is timed on the opening, with an input layer of 6,000 words, and scaled to the text.
    opening = text.head(DENSE_TOKENS)
    ours = net.fit(opening).embedding_.vectors
    W = np.zeros((net.dim, 6000))
    W[:, : len(ours)] = Hebbian(epochs=0).fit(opening).embedding_.vectors.T
    dense_seconds, _ = timed(lambda: dense(W, opening.ids, net))
    plain = W[:, : len(ours)].T
    gap = np.abs(ours @ ours.T - plain @ plain.T).max()
    scaled = dense_seconds * text.n_tokens / opening.n_tokens
    quality = f"word products differ by {gap:.0e} after {opening.n_tokens:,} tokens"
    yield Row("The paper's net", size, seconds, "dense NumPy, 6,000 words", scaled, 200, quality, gap < 1e-9)

    sentences = list(text)
    peer = Word2Vec(vector_size=net.dim, sg=1, workers=1)
    peer.build_vocab(sentences)
    peer_seconds, (_, read) = timed(lambda: peer.train(sentences, total_examples=len(sentences), epochs=1), 2)
    quality = "the same tokens; a different model, so speed alone"
    same = read == text.n_tokens
    yield Row("The paper's net", size, seconds, "gensim skip-gram, one epoch", peer_seconds, 2, quality, same)


def dense(W: np.ndarray, ids: np.ndarray, net: Hebbian) -> None:
    """Equations 2, 3 and 5 as printed: a dense input, and an update of each winner's whole row."""
    for window in np.lib.stride_tricks.sliding_window_view(ids, 2 * net.radius + 1):
        x = np.zeros(W.shape[1])
        x[window] = 1
        drive = W @ x
        won = np.argsort(-drive, kind="stable")[: net.winners]
        W[won] += net.rate / (1 + np.exp(-drive[won, None])) * (x - W[won])


def noisy_copies(n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(n)
    A = rng.normal(size=(n, d)) / np.sqrt(np.arange(1, d + 1))
    return A, A + 0.1 * rng.normal(size=(n, d))


def traced(job: Callable[[], R]) -> tuple[int, R]:
    """The most bytes that `job` holds at once, and its result."""
    tracemalloc.start()
    result = job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak, result


def lsd(A: np.ndarray, B: np.ndarray, origin: str) -> Row:
    n = len(A)

    def by_definition() -> np.ndarray:
        # A thousand rows at a time, to spare the peer its two n × n matrices.
        X, Y = unit_rows(A), unit_rows(B)
        blocks = (X[i : i + 1000] @ X.T - Y[i : i + 1000] @ Y.T for i in range(0, n, 1000))
        return np.concatenate([np.linalg.norm(block, axis=1) for block in blocks])

    seconds, ours = timed(lambda: metrics.lsd(A, B), 3)
    peer_seconds, theirs = timed(by_definition)
    half, whole = (traced(lambda m=m: metrics.lsd(A[:m], B[:m]))[0] for m in (n // 2, n))
    gap = np.abs(ours - theirs).max()
    quality = f"largest gap {gap:.0e}; {whole / 1e6:.0f} MB, and {half / 1e6:.0f} MB for half the words"
    agrees = gap < 1e-9 and whole < 2.2 * half
    # The saving is proportional to n, and the target is set at 20,000 words.
    target = 10 * n / 20_000
    return Row(
        "LSD", f"{n:,} × 300, {origin}", seconds, "the n × n formula", peer_seconds, target, quality, agrees
    )


def recall(A: np.ndarray, B: np.ndarray, origin: str) -> Row:
    def by_scikit_learn() -> float:
        a, b = (NearestNeighbors(n_neighbors=10, algorithm="brute").fit(X).kneighbors()[1] for X in (A, B))
        return float((a[:, :, None] == b[:, None, :]).sum() / a.size)

    peak, ours = traced(lambda: metrics.k_recall(A, B))
    seconds, _ = timed(lambda: metrics.k_recall(A, B))
    peer_seconds, theirs = timed(by_scikit_learn)
    quality = f"recall {ours:.4f} against {theirs:.4f}; {peak / 1e6:.0f} MB"
    agrees = abs(ours - theirs) < 1e-6 and peak < 2e9
    return Row(
        "k-recall", f"{len(A):,} × 100, {origin}", seconds, "scikit-learn", peer_seconds, 1, quality, agrees
    )


def divergence(X: np.ndarray, points: np.ndarray) -> float:
    """KL(P ‖ Q), by one formula for every program's map."""
    P, weights = affinities(X, 30).tocoo(), squareform(1 / (1 + pdist(points, "sqeuclidean")))
    return float(rel_entr(P.data, weights[P.row, P.col] / weights.sum()).sum())


def maps(clouds: list[np.ndarray]) -> Row:
    """The peers take 500 steps, which is fewer than their defaults, and ours must end at least as low."""
    import openTSNE

    # On unit rows all three find the same P. The peers cannot tell the shortest raw vectors apart.
    clouds = list(map(unit_rows, clouds))
    programs = {
        "ours": lambda X: tsne(X, 0),
        "scikit-learn": TSNE(max_iter=500, init="random", random_state=0).fit_transform,
        "openTSNE": openTSNE.TSNE(n_iter=250, initialization="random", neighbors="exact", random_state=0).fit,
    }
    tsne(clouds[0][:20], 0)
    seconds, ends = {}, {}
    for name, program in programs.items():
        seconds[name], found = timed(lambda program=program: [np.array(program(X)) for X in clouds])
        ends[name] = np.mean(list(map(divergence, clouds, found)))
    peer = min(["scikit-learn", "openTSNE"], key=seconds.get)
    size = f"{len(clouds)} × {len(clouds[0]):,} words"
    quality = "divergence: " + ", ".join(f"{name} {end:.2f}" for name, end in ends.items())
    lowest = bool(ends["ours"] <= 1.01 * min(ends.values()))
    return Row("t-SNE", size, seconds["ours"], peer, seconds[peer], 3, quality, lowest)


def experiment(study: Study) -> Row:
    def uncached() -> pd.DataFrame:
        with TemporaryDirectory() as empty, patch.dict(os.environ, HEBBNB_CACHE=empty):
            return score_table(study, 0)

    alone = uncached()
    with patch.dict(os.environ, NUMBA_NUM_THREADS="2"):
        seconds, shared = timed(uncached)
    size = f"18 nets, {study.source.n_tokens:,} tokens, {len(study.pairs):,} words, two cores"
    same = shared.equals(alone)
    quality = f"{len(shared)} pairs; {'the same scores as' if same else 'other scores than'} on one core"
    return Row("Paper 1's whole experiment", size, seconds, "budget", 5, 1, quality, same)

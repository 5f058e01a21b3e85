"""Translator finds a planted dictionary from the shapes alone, and says when there is none."""

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

from hebbnb import Embedding, InputError, InputNote, Lexicon, Translator, unit_rows
from hebbnb.translator import closeness, cool

pytestmark = pytest.mark.filterwarnings("error")
N, DIM = 150, 10
PAIRS = [(f"a{i}", f"b{i}") for i in range(N)]


def planted(width=DIM, noise=0.1):
    """Word b7 is word a7, blurred and turned, at a somewhat different rank."""
    rng = np.random.default_rng(0)
    A = rng.normal(size=(N, DIM))
    B = (A + noise * rng.normal(size=A.shape)) @ np.linalg.qr(rng.normal(size=(width, DIM)))[0].T
    order = np.argsort(np.log(np.arange(N) + 5) + rng.normal(0, 0.1, N))
    return Embedding((s for s, _ in PAIRS), A), Embedding((f"b{i}" for i in order), B[order])


def accuracy(fitted):
    return np.mean([fitted.translate(source, 1)[0][0] == target for source, target in PAIRS])


@pytest.mark.parametrize("width", [DIM, 25])
def test_a_planted_dictionary_is_found_in_either_direction(width):
    a, b = planted(width)
    fitted = Translator(runs=16).fit(a, b)
    assert accuracy(fitted) > 0.95 and fitted.confidence_ > 0.9 > 0.2 > fitted.floor_
    assert Translator(runs=16).fit(b, a).translate("b7")[0][0] == "a7"


def test_renaming_every_word_changes_nothing():
    a, b = planted(noise=0.3)
    # Both sides get the same names, and they mislead.
    names = [str(i) for i in np.random.default_rng(1).permutation(N)]
    named, renamed = Translator(runs=4).fit(a, b), Translator(runs=4)
    renamed.fit(Embedding(names, a.vectors), Embedding(names[::-1], b.vectors))
    assert np.array_equal(named.rotation_, renamed.rotation_) and named.confidence_ == renamed.confidence_


@pytest.mark.parametrize("lexicon", [None, PAIRS])
def test_noise_is_not_passed_off_as_translation(lexicon):
    with pytest.warns(InputNote, match="no translation was found"):
        fitted = Translator().fit(*planted(noise=1000), lexicon)
    with pytest.warns(InputNote, match="no translation was found"):
        assert fitted.failed_ and fitted.translate("a1") == []
    assert len(fitted.translate("a1", anyway=True)) == 5


def test_a_lexicon_gives_scipys_rotation_whatever_its_case():
    a, b = planted()
    fitted = Translator().fit(a, b, Lexicon((s.upper(), t.upper()) for s, t in PAIRS[:50]))
    X, Y = (unit_rows(e.rows(side)) for e, side in zip((a, b), zip(*PAIRS, strict=True), strict=True))
    X, Y = (unit_rows(M - M.mean(axis=0)) for M in (X, Y))
    R = orthogonal_procrustes(X[:50], Y[:50])[0]
    cosines = Y @ (X[99] @ R)
    words, found = zip(*fitted.translate("A99", k=3), strict=True)
    assert words == tuple(f"b{i}" for i in np.argsort(-cosines)[:3])
    assert found == pytest.approx(np.sort(cosines)[:-4:-1], abs=1e-5)


def test_a_word_is_found_in_another_case_or_composition():
    a, b = planted()
    a = Embedding(["Été", "Us", "us", *a.words[3:]], a.vectors)
    fitted = Translator().fit(a, b, PAIRS)
    assert [fitted.translate(word)[0][0] for word in ("e\u0301te\u0301", "Us", "us")] == ["b0", "b1", "b2"]


def test_zero_vectors_have_no_translation_and_are_none():
    a, b = (Embedding(["pad", *e.words], np.vstack([np.zeros(DIM), e.vectors])) for e in planted())
    fitted = Translator(runs=16).fit(a, b)
    assert accuracy(fitted) > 0.95 and fitted.translate("pad") == []
    assert len(fitted.translate("a0", k=1000)) == N


def test_words_beyond_the_search_are_translated_too():
    assert accuracy(Translator(words=120, runs=16).fit(*planted())) > 0.9


@pytest.mark.parametrize("scale", [1e-200, 1e200])
def test_the_length_of_the_vectors_does_not_matter(scale):
    a, b = planted()
    assert accuracy(Translator(runs=16).fit(Embedding(a.words, scale * a.vectors), b)) > 0.95


def test_cooling_follows_its_equations():
    rng = np.random.default_rng(0)
    A, B = rng.normal(size=(2, 40, 4))
    rank = np.arange(40)
    mass = (rank + 20) ** -0.5
    X, Y = (unit_rows(M - np.average(M, axis=0, weights=mass)) for M in (A, B))
    S = X @ Y.T
    T = np.exp(1.5 * S / np.sqrt(np.mean(S**2)) - 2 * np.subtract.outer(*[np.log(rank + 5)] * 2) ** 2)
    for _ in range(4):
        T *= (mass / T.sum(axis=1))[:, None]
        T *= mass / T.sum(axis=0)
    found = cool(A, B, np.eye(4), np.array([1.5]), prior=2, taper=0.5)
    assert found == pytest.approx(orthogonal_procrustes(X, T @ Y)[0], abs=1e-4)


def test_closeness_of_twenty_directions_at_right_angles():
    assert closeness(np.eye(20), np.eye(20)[::-1]) == pytest.approx(2 - 0.1 - 0.1)


def test_bad_input_is_named():
    a, b = planted()
    for call, message in [
        (lambda: Translator().fit(a.vectors, b), "two Embeddings"),
        (lambda: Translator().fit(a.subset(a.words[:30]), b), "100 words"),
        (lambda: Translator().fit(Embedding(a.words, np.ones((N, 4))), b), "distinct vectors"),
        (lambda: Translator().fit(Embedding(a.words, np.full((N, 4), np.nan)), b), "finite"),
        (lambda: Translator().fit(a, b, PAIRS[:5]), "20 pairs"),
        (lambda: Translator().fit(b, a, PAIRS), "swapped"),
        (lambda: Translator(runs=1).fit(a, b), "runs"),
        (lambda: Translator().translate("a1"), "call fit"),
        (lambda: Translator().fit(a, b, PAIRS).translate("zebra"), "'zebra' is not among"),
        (lambda: Translator().fit(a, b, PAIRS).translate("a1", k=0), "k = 0"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_the_number_of_threads_changes_nothing(monkeypatch):
    def rotation(threads):
        monkeypatch.setenv("NUMBA_NUM_THREADS", str(threads))
        return Translator(runs=24).fit(*planted(noise=0.3)).rotation_

    assert np.array_equal(rotation(1), rotation(3))

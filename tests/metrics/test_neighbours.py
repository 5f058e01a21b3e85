import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from hebbnb.errors import NotEnoughData
from hebbnb.metrics.neighbours import k_recall, nearest, neighbour_lists, relisted


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_nearest_sorts_the_products_with_the_lower_index_first(dtype):
    rng = np.random.default_rng(0)
    queries, candidates = (rng.integers(-3, 4, (n, 4)).astype(dtype) for n in (530, 1100))
    products = queries @ candidates.T
    expected = np.argsort(-products, axis=1, kind="stable")[:, :7]
    indices, best = nearest(queries, candidates, 7)
    assert np.array_equal(indices, expected)
    assert np.array_equal(best, np.take_along_axis(products, expected, axis=1))


def test_threads_do_not_change_the_neighbours(monkeypatch):
    X = np.random.default_rng(0).normal(size=(3300, 4))
    found = []
    for threads in (1, 3):
        monkeypatch.setattr("hebbnb.support.machine.cores", lambda threads=threads: threads)
        found.append(neighbour_lists(X, 3))
    assert np.array_equal(*found)


@pytest.mark.parametrize("k", [1, 10])
def test_k_recall_agrees_with_scikit_learn(k):
    rng = np.random.default_rng(k)
    A = rng.normal(size=(600, 6)) * rng.uniform(0.1, 3, (600, 1))
    B = A + 0.4 * rng.normal(size=A.shape)
    lists = [NearestNeighbors(n_neighbors=k).fit(X).kneighbors()[1] for X in (A, B)]
    expected = np.mean([len(set(a) & set(b)) for a, b in zip(*lists, strict=True)]) / k
    assert k_recall(A, B, k) == pytest.approx(expected)
    assert k_recall(A * 1e-250, B * 1e250, k) == pytest.approx(expected)
    assert k_recall(A, A, k) == 1


@pytest.mark.parametrize("value", [0, 1e-200, 0.37])
def test_identical_vectors_earn_nothing(value):
    X = np.tile(value * np.random.default_rng(0).random(100), (777, 1))
    assert k_recall(X, X) == 0


@pytest.mark.parametrize("dead", [np.zeros(450), np.logspace(-20, -300, 450)])
def test_the_same_dead_words_in_unrelated_spaces_earn_nothing(dead):
    A, B = np.random.default_rng(0).random((2, 500, 20)) * np.r_[np.ones(50), dead][:, None]
    assert k_recall(A, B) < 2 * 10 / 499


def test_too_few_words_are_refused():
    with pytest.raises(NotEnoughData, match="at least 12 words"):
        k_recall(np.eye(11), np.eye(11))


def test_lists_follow_a_shuffle_without_a_new_search():
    rng = np.random.default_rng(0)
    X, order = rng.normal(size=(60, 4)), rng.permutation(60)
    X[:15] = 0  # these tie
    assert np.array_equal(relisted(neighbour_lists(X), order), neighbour_lists(X[order]))

import pytest

from hebbnb.support.machine import map_ahead, thread_map


@pytest.mark.parametrize("cores", [1, 3])
@pytest.mark.parametrize("n", [0, 1, 2, 7])
def test_the_maps_keep_their_order(monkeypatch, cores, n):
    monkeypatch.setenv("NUMBA_NUM_THREADS", str(cores))
    assert thread_map(pow, range(n), range(n + 1)) == [i**i for i in range(n)]
    assert list(map_ahead(str, range(n), cores)) == [str(i) for i in range(n)]


def test_map_ahead_reads_only_two_items_ahead(monkeypatch):
    monkeypatch.setenv("NUMBA_NUM_THREADS", "2")
    items = iter(range(10))
    assert next(map_ahead(str, items, 1)) == "0"
    assert next(items) == 3

import numpy as np

from hebbnb.support.decimals import as_text

POWERS = np.float32(10) ** np.arange(-12, 12, dtype=np.float32)
EDGES = [0.0, -0.0, 0.5, 1200, np.inf, np.nan, *POWERS, *np.nextafter(POWERS, 0), *np.nextafter(POWERS, 1e20)]


def by_python(row):
    return "".join(f" {number:.9g}" for number in row.tolist()).encode()


def test_single_precision_is_written_as_python_writes_it():
    rng = np.random.default_rng(0)
    rows = (rng.normal(size=(2000, 20)) * 10.0 ** rng.integers(-7, 8, (2000, 20))).astype(np.float32)
    for row in [*rows, *np.array(EDGES, np.float32)[:, None]]:
        assert as_text(row) == by_python(row)


def test_double_precision_keeps_every_digit():
    assert as_text(np.array([0.1, 2])) == b" 0.10000000000000001 2"

"""What a reader of the book waits for, on two cores, beside an earlier release or a budget."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from commands import Checkout, Timing, against_budget, against_earlier, both_checkouts
from harness import Row

from hebbnb.publish import sources


def build(checkout: Checkout, *options: str, cache: str = "cache") -> Timing:
    return checkout.hebbnb("build", "--out", checkout.scratch / "out", *options, cache=cache)


def n_claims(checkout: Checkout) -> int:
    return len(json.loads((checkout.scratch / "out" / "claims.json").read_bytes())["claims"])


def rows(large: bool) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        now, then = both_checkouts(Path(folder))
        if not large:
            yield against_budget("`hebbnb --help`", "two cores", now.hebbnb("--help"), 1)
            quick = build(now, "--preset", "quick")
            yield against_budget("The quick book", "nothing compiled, an empty cache", quick, 120)
            return
        # The tests come first, since they leave the kernels compiled.
        pytest = ["-m", "pytest", "-q", "-p", "no:cacheprovider"]
        its_options = (
            "-n auto --maxprocesses 4 --dist loadfile --nbval-lax --nbval-current-env tests notebooks"
        )
        its_variables = {f"{library}_NUM_THREADS": "1" for library in ("NUMBA", "OPENBLAS", "OMP")}
        tests = [
            now.python(*pytest, cache="tests"),
            then.python(*pytest, *its_options.split(), cache="tests", HEBBNB_PRESET="quick", **its_variables),
        ]
        passed = " against ".join(re.findall(r"(\d+) passed", test.output)[-1] for test in tests)
        yield against_earlier("`make test`", "nothing compiled", *tests, 2, f"{passed} tests", True)

        books = build(now), build(then)
        claims = f"{n_claims(now)} claims against {n_claims(then)}"
        yield against_earlier("The default book", "an empty cache", *books, 2, claims, books[0].gigabytes < 3)
        yield against_budget("A rebuild", "nothing changed", build(now), 10)

        yield from single_chapters(now)


def single_chapters(now: Checkout) -> Iterator[Row]:
    """Each chapter alone, with a new seed: no other setting makes it redo as much."""
    build(now, "--only", "1")  # lays out the other pages without their results, once
    steps = now.scratch / "cache" / "steps"
    stored, timings = set(steps.iterdir()), {}
    for name in sources.chapter_names():
        if name not in (sources.REPORT, sources.WORKBENCH):
            timings[int(name[:2])] = build(now, "--only", name, "-p", "seed", "10")
            # The next chapter must not gain from this one's work.
            for path in set(steps.iterdir()) - stored:
                path.unlink()
    order = sorted(timings, key=lambda number: timings[number].seconds)
    middle = order[len(order) // 2]
    yield against_budget("The median chapter", f"chapter {middle}, with a new seed", timings[middle], 10)
    for number in order:
        if number == order[-1] or timings[number].seconds > 60 or not timings[number].succeeded:
            yield against_budget("A slow chapter", f"chapter {number}, with a new seed", timings[number], 60)

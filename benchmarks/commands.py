"""Timing a command as a user would meet it, in this checkout and in an earlier release."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import psutil
from harness import Row

from hebbnb.data.named import datasets

ROOT, EARLIER = Path(__file__).parents[1], "1217c7a"


@dataclass(frozen=True)
class Timing:
    """The time on the clock, the peak memory of all the processes together, and what was printed."""

    seconds: float
    gigabytes: float
    succeeded: bool
    output: str


@dataclass(frozen=True)
class Checkout:
    """Some release's files, and a scratch folder for its cache and its output."""

    root: Path
    scratch: Path

    def python(self, *arguments: str | Path, cache: str = "cache", **variables: str) -> Timing:
        """Run Python on two cores, with further environment `variables`. Runs may share a `cache`."""
        self.scratch.mkdir(exist_ok=True)
        environment = {name: value for name, value in os.environ.items() if "NUM_THREADS" not in name}
        environment |= {
            "PYTHONPATH": str(self.root),
            "NUMBA_NUM_THREADS": "2",
            "NUMBA_CACHE_DIR": str(self.scratch / "kernels"),
            "HEBBNB_CACHE": str(self.scratch / cache),
            "NLTK_DATA": str(datasets.locate("corpora/comtrans").parents[1]),
            **variables,
        }
        log, start, peak = self.scratch / "log", time.perf_counter(), 0
        with log.open("w") as file:
            command = [sys.executable, *map(str, arguments)]
            process = psutil.Popen(command, env=environment, cwd=self.root, stdout=file, stderr=file)
            for look in count():
                if process.poll() is not None:
                    break
                with suppress(psutil.Error):
                    if look % 10 == 0:  # finding the children would take time from the job itself
                        family = [process, *process.children(recursive=True)]
                    peak = max(peak, sum(each.memory_info().rss for each in family if each.is_running()))
                time.sleep(0.01 if time.perf_counter() - start < 2 else 0.1)
        return Timing(time.perf_counter() - start, peak / 1e9, process.returncode == 0, log.read_text())

    def hebbnb(self, *arguments: str | Path, cache: str = "cache") -> Timing:
        return self.python("-m", "hebbnb", *arguments, cache=cache)


def both_checkouts(folder: Path) -> tuple[Checkout, Checkout]:
    """This checkout, and the earlier release, which git unpacks into `folder`."""
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ROOT, folder / "earlier"], check=True)
    subprocess.run(["git", "-C", folder / "earlier", "checkout", "--quiet", EARLIER], check=True)
    return Checkout(ROOT, folder / "now"), Checkout(folder / "earlier", folder / "then")


def against_earlier(
    step: str, size: str, now: Timing, then: Timing, target: float, check: str, agrees: bool
) -> Row:
    quality = f"{check}; {now.gigabytes:.1f} GB against {then.gigabytes:.1f} GB"
    agrees = agrees and now.succeeded and then.succeeded
    return Row(step, size, now.seconds, f"commit {EARLIER}", then.seconds, target, quality, agrees)


def against_budget(step: str, size: str, now: Timing, budget: float) -> Row:
    return Row(step, size, now.seconds, "budget", budget, 1, f"{now.gigabytes:.1f} GB", now.succeeded)

"""`hebbnb train`, `hebbnb compare` and inducing a lexicon, on two cores, beside an earlier release."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from commands import Checkout, against_earlier, both_checkouts
from harness import Row

import hebbnb
from hebbnb.data.named import datasets

# The first round compiles the kernels, and the second is timed.
INDUCE = """
import sys, time, hebbnb, {module} as induce
a, b = hebbnb.read_text(sys.argv[1], "en"), hebbnb.read_text(sys.argv[2], "nl")
for first, second in [(a.head(20_000), b.head(20_000)), (a, b)]:
    start = time.perf_counter()
    pairs = induce.confident_pairs(first, second, induce.find_passages(first, second))
print("\\n", time.perf_counter() - start, a.n_tokens, *(f"{{i}}-{{j}}" for i, j in pairs))
"""


def write_real_text(path: Path, large: bool, copies: int) -> None:
    """One book, or the plain text that the course has, in all its languages."""
    patterns = {"gutenberg": "melville*.txt"}
    if large:
        patterns = {
            "gutenberg": "*.txt",
            "europarl_raw": "*/ep-*",
            "movie_reviews": "*/*.txt",
            "reuters": "t*/*",
        }
    files = [
        file
        for name, files in patterns.items()
        for file in sorted(datasets.locate(f"corpora/{name}").glob(files))
    ]
    text = "\n\n".join(file.read_text("utf-8", errors="ignore") for file in files)
    path.write_text("\n\n".join([text] * copies), "utf-8")


def train(checkouts: tuple[Checkout, Checkout], folder: Path, large: bool) -> Row:
    # The course has only about 10M words of plain text, and the target is set at 35M.
    write_real_text(text := folder / "text.txt", large, copies=4 if large else 1)
    origin = "four copies of real text" if large else "one novel"
    (sample := folder / "sample.txt").write_text("One two three four. " * 100)
    timings, vectors = [], []
    for checkout in checkouts:
        out = checkout.scratch / "trained.vec"
        checkout.hebbnb("train", sample, "--out", out)  # compiles the kernels
        timings.append(checkout.hebbnb("train", text, "--out", out))
        vectors.append(hebbnb.read_vectors(out, limit=2000))
    words = [word for word in vectors[0].words if word in vectors[1]]
    cka = hebbnb.metrics.cka(*(side.rows(words) for side in vectors))
    tokens = timings[0].output.rpartition("from ")[2].strip()
    check = f"the vectors' CKA is {cka:.3f}"
    return against_earlier(
        "`hebbnb train`", f"{tokens}, {origin}", *timings, 2 if large else 1, check, cka > 0.99
    )


def compare(checkouts: tuple[Checkout, Checkout], folder: Path, large: bool) -> Row:
    n_words = 200_000 if large else 5_000
    write_real_text(text := folder / "text.txt", large, copies=1)
    halves = hebbnb.read_text(text).halves("even-odd")
    for seed, (name, half) in enumerate(zip(("a.vec", "b.vec"), halves, strict=True)):
        learnt = hebbnb.TwoStageHebbian(300, min_count=1, seed=seed).fit(half).embedding_
        # Four decimals, as fastText's published files have.
        rows = np.column_stack([np.array(learnt.words, object), hebbnb.unit_rows(learnt.vectors)])[:n_words]
        np.savetxt(
            folder / name, rows, "%s" + " %.4f" * 300, header=f"{n_words} 300", comments="", encoding="utf-8"
        )
    (sample := folder / "sample.vec").write_text("".join(f"w{i} {i % 7} {i % 5} {i}\n" for i in range(100)))
    timings, scores = [], []
    for checkout in checkouts:
        checkout.hebbnb("compare", sample, sample)  # compiles the kernels
        timings.append(checkout.hebbnb("compare", folder / "a.vec", folder / "b.vec", "--json"))
        printed = timings[-1].output
        scores.append(json.JSONDecoder().raw_decode(printed[printed.index("{") :])[0]["headline"]["value"])
    check = f"headline {scores[0]:.3f} against {scores[1]:.3f}"
    size = f"two files of {n_words:,} × 300, from real text"
    return against_earlier(
        "`hebbnb compare`", size, *timings, 3 if large else 1, check, np.ptp(scores) < 0.02
    )


def lexicon(checkouts: tuple[Checkout, Checkout], large: bool) -> Row:
    europarl = datasets.locate("corpora/europarl_raw")
    texts = [europarl / "english", europarl / "dutch"]
    if not large:
        texts = [next(folder.glob("ep-00-01-18.*")) for folder in texts]
    timings, found = [], []
    for checkout, module in zip(
        checkouts, ("hebbnb.data.alignment.induce", "hebbnb.data.induce"), strict=True
    ):
        timing = checkout.python("-c", INDUCE.format(module=module), *texts)
        seconds, n_tokens, *pairs = timing.output.splitlines()[-1].split()
        timings.append(replace(timing, seconds=float(seconds)))
        found.append(set(pairs))
    shared = len(found[0] & found[1])
    check = f"{shared:,} pairs in common, of {len(found[0]):,} and {len(found[1]):,}"
    size, agrees = f"{int(n_tokens):,} tokens of English, and Dutch", shared > 0.95 * len(found[1])
    return against_earlier("Inducing a lexicon", size, *timings, 4 if large else 1, check, agrees)


def rows(large: bool) -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        checkouts = both_checkouts(folder := Path(scratch))
        yield lexicon(checkouts, large)
        yield train(checkouts, folder, large)
        yield compare(checkouts, folder, large)

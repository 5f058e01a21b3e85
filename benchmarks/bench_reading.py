"""Reading vectors and tokenising text, on generated files and on real books."""

import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from gensim.models import KeyedVectors
from gensim.utils import tokenize
from harness import Row, timed

from hebbnb import Corpus, Embedding, read_text, read_vectors
from hebbnb.data.named import datasets

MILLION = 1_000_000


def rows(large: bool) -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        if large:
            yield vectors_row(datasets.locate("models/word2vec_sample") / "pruned.word2vec.txt", "word2vec")
            yield growth_row(Path(folder, "text.txt"))
        else:
            vectors = np.random.default_rng(0).normal(size=(10_000, 100)).astype(np.float32)
            Embedding([f"é{i}" for i in range(len(vectors))], vectors).save(Path(folder, "words.vec"))
            yield vectors_row(Path(folder, "words.vec"), "generated")
            yield tokens_row(Path(folder, "text.txt"))
            yield books_row(Path(folder, "books.txt"))


def vectors_row(path: Path, origin: str) -> Row:
    seconds, ours = timed(lambda: read_vectors(path), 2)
    peer_seconds, theirs = timed(lambda: KeyedVectors.load_word2vec_format(str(path)), 2)
    same = ours.words == theirs.index_to_key and np.array_equal(ours.vectors, theirs.vectors)
    size = f"{len(ours):,} × {ours.dim}, {origin}"
    return Row("Reading text vectors", size, seconds, "gensim", peer_seconds, 2, "identical vectors", same)


def write_text(path: Path, millions: int) -> None:
    """Sentences of 20 words that follow Zipf's law, so the vocabulary keeps growing with the text."""
    letters = str.maketrans("0123456789", "etaoinsrhé")
    words = np.array([f"w{rank}".translate(letters) for rank in range(MILLION)], object)
    rng = np.random.default_rng(0)
    with path.open("w", encoding="utf-8") as file:
        for _ in range(millions):
            sentences = words[rng.zipf(1.3, MILLION) % MILLION].reshape(-1, 20).tolist()
            file.writelines(" ".join(sentence).capitalize() + ".\n" for sentence in sentences)


def with_gensim(path: Path) -> Corpus:
    with path.open(encoding="utf-8") as lines:
        return Corpus.from_sentences(list(tokenize(line, lower=True)) for line in lines)


def tokens_row(path: Path) -> Row:
    write_text(path, 2)
    seconds, ours = timed(lambda: read_text(path), 3)
    peer_seconds, theirs = timed(lambda: with_gensim(path), 3)
    same = ours.words == theirs.words and np.array_equal(ours.ids, theirs.ids)
    return Row(
        "Tokenising", "2M generated tokens", seconds, "gensim", peer_seconds, 2, "identical tokens", same
    )


def books_row(path: Path) -> Row:
    books = sorted(datasets.locate("corpora/gutenberg").glob("*.txt"))
    path.write_text("\n\n".join(book.read_text("latin-1") for book in books), "utf-8")
    seconds, ours = timed(lambda: read_text(path), 3)
    peer_seconds, theirs = timed(lambda: with_gensim(path), 3)
    # The peer drops numbers, and cuts words at apostrophes and hyphens.
    gap = abs(ours.n_tokens / theirs.n_tokens - 1)
    size, quality = (
        f"{len(books)} books, {ours.n_tokens / MILLION:.1f}M tokens",
        f"token counts differ by {gap:.1%}",
    )
    return Row("Tokenising", size, seconds, "gensim", peer_seconds, 2, quality, gap < 0.05)


def read_apart(path: Path, millions: int) -> tuple[float, float]:
    """The seconds and peak gigabytes of a new process that reads the text."""
    write_text(path, millions)
    job = f"import hebbnb; assert hebbnb.read_text({str(path)!r}).n_tokens == {millions * MILLION}"
    start, peak = time.perf_counter(), 0
    with psutil.Popen([sys.executable, "-c", job]) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, job)
    return time.perf_counter() - start, peak / 1e9


def growth_row(path: Path) -> Row:
    small_seconds, small_peak = read_apart(path, 8)
    seconds, peak = read_apart(path, 80)
    memory = f"{peak:.1f} GB, against {small_peak:.1f} GB at 8M"
    return Row(
        "Tokenising",
        "80M generated tokens",
        seconds,
        "10 × the time at 8M",
        10 * small_seconds,
        1,
        memory,
        peak < 10 * small_peak,
    )

"""Reading word vectors: word2vec's text and binary formats, GloVe's, and fastText's .vec."""

import io
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path

import numpy as np

from hebbnb.data.files.decode import find_encoding, note, refuse_documents
from hebbnb.data.files.heading import split_table
from hebbnb.data.files.rows import Row
from hebbnb.data.files.unpack import open_bytes
from hebbnb.embedding import Embedding
from hebbnb.errors import InputError
from hebbnb.support.arrays import require_whole
from hebbnb.support.decimals import LONGEST, parse_rows
from hebbnb.support.machine import cores, map_ahead, require_memory

_HEADER = re.compile(rb"[ \t]*(\d+)[ \t]+(\d+)[ \t]*\r?\n")
_NUMBER = re.compile(rb"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|[-+]?(nan|inf|infinity)", re.IGNORECASE)
_MODELS = (b"\xba\x16O/", b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05")  # fastText's, and pickles
_LONGEST_LINE = 1 << 25
_BATCH = 1_000_000  # numbers parsed at once
Line = tuple[int, bytes]  # with its number. Words stay bytes until all are known, and can tell the encoding.
Parsed = tuple[Sequence[bytes], np.ndarray]


def read_vectors(path: str | Path, encoding: str | None = None, limit: int | None = None) -> Embedding:
    """Read a file of word vectors, or only its first `limit` rows. It may be compressed.

    The vectors are float32, unless the file has digits or magnitudes that only float64 can hold.
    """
    path = Path(path)
    if limit is not None:
        require_whole(1, limit=limit)
    with open_bytes(path, copies=0 if limit else 1) as (stream, advance):
        start = stream.peek(4096)[:4096]
        refuse_documents(start, path)
        if start.startswith(_MODELS):
            raise InputError(
                f"{path} is a saved model, not a file of vectors: use fastText's .vec file, "
                "or export it with gensim's save_word2vec_format"
            )
        if binary := _is_binary(start, path):
            lines = _binary_rows(stream, path)
        elif b"\0" in start:  # UTF-16, or no text at all
            lines, encoding = _lines(stream, path, find_encoding(start, path, "", encoding), "utf-8"), "utf-8"
        else:
            lines = _lines(stream, path, "latin-1", "latin-1")  # which leaves every byte as it is
        promised, dim, top = _layout(list(islice(lines, 1 if binary else 20)), path)
        n = min(promised or 0, limit or promised or 0)
        require_memory(4 * n * dim, f"reading {n:,} words of {path} (a limit would read fewer)")
        parse = _parse_binary if binary else partial(_parse_text, dim=dim, path=path)
        raw: list[bytes] = []
        places: list[int] = []
        vectors = np.zeros((n, dim), np.float32)
        rows = islice(chain(top, lines), limit)
        batches = iter(lambda: list(islice(rows, 1 + _BATCH // dim)), [])
        for batch, (found, block) in map_ahead(lambda batch: (batch, parse(batch)), batches, cores()):
            vectors = vectors.astype(np.result_type(vectors, block), copy=False)
            if len(raw) + len(block) > len(vectors):  # grows in place, without a second copy
                vectors.resize((len(raw) * 17 // 16 + len(block), dim), refcheck=False)
            vectors[len(raw) : len(raw) + len(block)] = block
            raw += found
            places += [place for place, _ in batch]
            advance()
    if not places:
        raise InputError(f"{path} holds no vectors")
    words = _spelt(raw, path, encoding)
    # Stanford's GloVe adds a row for unknown words, and does not count it.
    if promised not in (None, len(words), len(words) - (words[-1] == "<unk>")) and len(words) != limit:
        raise InputError(f"{path}: the header promises {promised:,} words, but there are {len(words):,} rows")
    return _embedding(words, vectors[: len(words)], places, "row" if binary else "line", path)


def _is_binary(start: bytes, path: Path) -> bool:
    if not (header := _HEADER.match(start)):
        return False
    if re.search(rb"[\0-\x08\x0e-\x19]", rows := start[header.end() :]):
        return True
    return ".bin" in path.suffixes and not re.match(rb"\S+[ \t][-+.,\deE \t]{3,}(\r?\n|$)", rows)


def _binary_rows(stream: io.BufferedReader, path: Path) -> Iterator[Line]:
    """The header, and then each row: a word, a space, and four bytes a number."""
    yield 0, (header := stream.readline())
    promised, dim = map(int, header.split())
    promise = f"{path}: the header promises {promised:,} words"
    for row in range(promised):
        word = b"".join(islice(iter(partial(stream.read, 1), b" "), 10_000))
        if len(word) == 10_000:
            raise InputError(f"{path} is not in word2vec's binary format: one of its words has no end")
        if len(numbers := stream.read(4 * dim)) < 4 * dim:
            raise InputError(f"{promise}, but the file is cut short after {row:,}")
        yield row + 1, word.lstrip(b"\n") + b" " + numbers
    if stream.read(4096).strip():
        raise InputError(f"{promise}, but the file has more")


def _parse_binary(batch: list[Line]) -> Parsed:
    words, numbers = zip(*(row.split(b" ", 1) for _, row in batch), strict=True)
    return words, np.frombuffer(b"".join(numbers), "<f4").reshape(len(words), -1)


def _lines(stream: io.BufferedReader, path: Path, given: str, wanted: str) -> Iterator[Line]:
    """The lines that are not blank, turned from one encoding to another, each ending in \\n."""
    text, number = io.TextIOWrapper(stream, given), 0
    try:
        while block := text.read(1 << 20) + text.readline(_LONGEST_LINE):
            if len(block) > _LONGEST_LINE:
                raise InputError(f"{path}, after line {number}: a line is too long for a word and its vector")
            lines = block.encode(wanted).removeprefix(b"" if number else BOM_UTF8).removesuffix(b"\n") + b"\n"
            for line in io.BytesIO(lines):
                number += 1
                if not line.isspace():
                    yield number, line
    except UnicodeError:
        raise InputError(f"{path}, after line {number}: this is not {given}; save it as UTF-8") from None
    text.detach()


def _layout(top: list[Line], path: Path) -> tuple[int | None, int, list[Line]]:
    """From a file's top lines: the words promised, the dimensions, and the lines below any header or heading."""
    header = _HEADER.fullmatch(top[0][1]) if top else None
    widths = Counter(_count_numbers(line.split()) for _, line in top)
    dim = int(header[2]) if header else max(filter(None, widths), key=widths.__getitem__, default=0)
    if not dim:
        raise InputError(
            f"{path} holds no vectors: each line needs a word and its numbers, with spaces between"
        )
    if header:
        return int(header[1]), dim, top[1:]
    rows = []
    for number, line in top:
        cells = line.split()
        if line.startswith(b"\t") and len(cells) == dim:  # pandas leaves the first column without a name
            cells = [b"", *cells]
        elif _count_numbers(cells) >= dim:
            cells = [b" ".join(cells[:-dim]), *cells[-dim:]]
        rows.append(Row(number, [cell.decode(errors="replace") for cell in cells]))
    _, body = split_table(rows, path, words=1, numbers=True)
    keys = [row.cells[0].encode() for row in body]
    # Whole numbers may be the names of things, such as the nodes of a graph.
    if all(map(_NUMBER.fullmatch, keys)) and not all(map(bytes.isdigit, keys)):
        raise InputError(f"{path} holds numbers but no words: each line must begin with its word")
    return None, dim, top[len(rows) - len(body) :]


def _count_numbers(fields: list[bytes]) -> int:
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(fields[1:])))


def _parse_text(batch: list[Line], dim: int, path: Path) -> Parsed:
    """Words, which may hold spaces, and their numbers, which may have decimal commas."""
    narrow = np.empty((len(batch), dim), np.float32)
    text = np.frombuffer(b"".join(line for _, line in batch), np.uint8)
    if parse_rows(text, narrow) and all(words := [line[: line.index(b" ")] for _, line in batch]):
        return words, narrow
    words, wide, longest = [], np.empty(narrow.shape), 0
    for row, (number, line) in enumerate(batch):
        fields = line.split()
        if len(fields) != dim + 1 and (found := _count_numbers(fields)) != dim:
            word = fields[0][:40].decode(errors="replace")
            raise InputError(
                f"{path}, line {number}: expected {dim} numbers after {word!r}, but found {found}"
            )
        words.append(b" ".join(fields[:-dim]))
        try:
            # Python would take 1_0 for ten.
            wide[row] = list(map(float, line.replace(b",", b".").replace(b"_", b"?").split()[-dim:]))
        except ValueError:
            cell = next(cell for cell in fields[-dim:] if not _NUMBER.fullmatch(cell)).decode(
                errors="replace"
            )
            raise InputError(f"{path}, line {number}: {cell[:40]!r} is not a number") from None
        longest = max(longest, *map(len, fields[-dim:]))
    with np.errstate(all="ignore"):
        narrow[:] = wide
        return words, narrow if longest <= LONGEST and np.allclose(narrow, wide, 1e-7, 0) else wide


def _spelt(raw: list[bytes], path: Path, encoding: str | None) -> list[str]:
    """word2vec cuts long words in mid-letter, so it is the short ones that tell the encoding."""
    short = b"".join(word + b"\n" for word in raw if len(word) < 40 and not word.isascii())
    encoding = find_encoding(short, path, "", encoding)
    words = [word.decode(encoding, "backslashreplace") for word in raw]
    broken = [word for word, was in zip(words, raw, strict=True) if word != was.decode(encoding, "ignore")]
    note(path, "words with a broken letter keep its bytes as escapes", [f"…{word[-20:]}" for word in broken])
    return words


def _embedding(words: list[str], vectors: np.ndarray, places: list[int], unit: str, path: Path) -> Embedding:
    for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1)):
        raise InputError(f"{path}, {unit} {places[row]}: the vector of {words[row]!r} is not finite")
    if len(set(words)) == len(words):
        return Embedding(words, vectors)
    first: dict[str, int] = {}
    again = [row for row, word in enumerate(words) if first.setdefault(word, row) != row]
    examples = [f"{words[row]!r} in {unit} {places[row]}" for row in again]
    note(path, "a word that comes again keeps its first vector", examples)
    return Embedding(first, np.delete(vectors, again, axis=0))

"""Reading a corpus from a file or a folder, and saving its tokens."""

import json
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path
from typing import TextIO

import numpy as np
import regex

from hebbnb.data.conllu import is_conllu, read_conllu
from hebbnb.data.corpus import Corpus
from hebbnb.data.files.decode import list_files, open_text, reading
from hebbnb.data.files.prose import SAMPLE, prose
from hebbnb.data.files.unpack import read_arrays
from hebbnb.data.tokenising.tokeniser import BLOCK, Tokeniser
from hebbnb.errors import InputError, InputNote
from hebbnb.support.files import replacing
from hebbnb.support.progress import working

_GUTENBERG = regex.compile(
    r"\*\*\* ?(START|END) OF TH(?:E|IS) PROJECT GUTENBERG(?:[^*]{0,300}\*+|.*)", regex.I
)
_LICENCE = 40_000  # Characters. Anything longer beside such a mark is another text, and stays.


def _blocks(stream: TextIO, advance: Callable[[], None]) -> Iterator[str]:
    """The text in blocks of whole lines, less whatever Project Gutenberg puts before and after a book."""
    while block := stream.read(BLOCK):
        if "***" in block:
            yield _without_licence(_plain_spaces(block + stream.read(_LICENCE) + stream.readline(SAMPLE)))
        else:
            yield _plain_spaces(block + stream.readline(SAMPLE))
        advance()


def _plain_spaces(text: str) -> str:
    """Text that was copied from a web page often has no-break spaces, as after a verse's number."""
    return text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{NARROW NO-BREAK SPACE}", " ")


def _without_licence(text: str) -> str:
    pieces = _GUTENBERG.split(text)  # parts of the text, with START or END between them
    marks = ["", *map(str.upper, pieces[1::2]), ""]
    kept = []
    for part, (before, after) in zip(pieces[::2], pairwise(marks), strict=True):
        outside = before != "START" and (before == "END" or after == "START")
        if not outside or len(part) > _LICENCE:
            kept.append(part)
    return "\n\n".join(kept)


def read_text(path: str | Path, language: str = "en", encoding: str | None = None) -> Corpus:
    """Tokenise a text file, or every file under a folder in order of name. Files may be compressed.

    The encoding is detected unless it is given. An .npz file from `save_tokens` is read back as it was.
    """
    path = Path(path)
    if path.suffix.lower() == ".npz":
        return _read_tokens(path)
    tokeniser = Tokeniser(language)
    files = list_files(path)
    trimmed = defaultdict(list)
    with working("Reading text", len(files)) as task:
        for file in files:
            with open_text(file, tokeniser.language, encoding) as stream, reading(stream, file) as advance:
                top, sample = stream.tell(), _plain_spaces(stream.read(SAMPLE))
                stream.seek(top)
                blocks, left_out = prose(_blocks(stream, advance), sample, file)
                tokeniser.add(blocks)
            if left_out:
                trimmed[left_out].append(file.name)
            task.done += 1
        corpus = tokeniser.corpus(path.absolute().name)
    for left_out, names in trimmed.items():
        others = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
        warnings.warn(f"{names[0]}{others}: read without {left_out}", InputNote, stacklevel=2)
    if not corpus.n_tokens:
        raise InputError(f"{path} is empty: it holds no words")
    return corpus


def read_corpus(path: str | Path, language: str = "en", encoding: str | None = None) -> Corpus:
    """Read CoNLL-U if that is what the file or folder holds, and otherwise plain text."""
    tagged = any(map(is_conllu, list_files(path)))
    return (read_conllu if tagged else read_text)(path, language, encoding)


def save_tokens(corpus: Corpus, path: str | Path) -> None:
    """Save the words, sentences and paragraphs (not the tags) in an .npz file that `read_text` reads."""
    if Path(path).suffix.lower() != ".npz":
        raise InputError(f"{path}: the name of a file of tokens must end in .npz")
    about = json.dumps([corpus.words, corpus.language, corpus.name, corpus.generated]).encode()
    arrays = {"ids": corpus.ids, "starts": corpus.starts, "paragraphs": corpus.paragraphs}
    with replacing(path) as scratch, scratch.open("wb") as file:
        np.savez(file, allow_pickle=False, about=np.frombuffer(about, np.uint8), **arrays)


def _read_tokens(path: Path) -> Corpus:
    arrays = read_arrays(path)
    try:
        words, language, name, generated = json.loads(arrays["about"].tobytes())
        ids, starts, paragraphs = arrays["ids"], arrays["starts"], arrays["paragraphs"]
        # The compiled loops trust these arrays, so they are checked here.
        sound = (
            all(part.ndim == 1 and part.dtype.kind == "i" for part in (ids, starts, paragraphs))
            and 0 <= ids.min() <= ids.max() < len(words)
            and (starts[0], starts[-1], len(starts)) == (0, len(ids), len(paragraphs) + 1)
            and (np.diff(starts) >= 0).all()
        )
    except (KeyError, ValueError, TypeError, IndexError):
        sound = False
    if not sound:
        raise InputError(f"{path} does not hold tokens as save_tokens writes them")
    return Corpus(words, ids, starts, paragraphs, language, name, generated)

"""Cutting text into paragraphs, sentences and words."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np
import regex
from numba import njit

from hebbnb.data.corpus import Corpus
from hebbnb.data.tokenising import steps
from hebbnb.support.machine import map_ahead

BLOCK = 1 << 21  # Characters handled at once. Only a few blocks are ever held as strings.

# What separates a word from the one before it. A MAYBE ends the sentence unless a small letter follows.
_SPACE, _MAYBE, _SENTENCE, _PARAGRAPH = range(4)
_BREAK = "\0"
_BLANK_LINE = regex.compile(r"\n\s*\n")
_LAST_GAP = regex.compile(r"(?r)(?<=[^\W_])\s(?=[^\W_])")
_STOP = regex.compile(r"[\p{Sentence_Terminal}…]")
_TITLES = {"mr", "mrs", "ms", "dr", "prof", "st", "mme", "mlle", "mm", "sr", "sra", "sig", "vs", "cf", "nr"}
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])  # U+3000 is the last space


def _is_wrapped(text: str) -> bool:
    """Whether lines end because the page did: nearly all are short, and sentences end in punctuation."""
    lines = [line for line in text[:200_000].splitlines() if line.strip()]
    long = sum(len(line) > 120 for line in lines)
    punctuated = sum(bool(_STOP.search(line)) for line in lines)
    return 20 * long < len(lines) and 20 * punctuated >= len(lines)


def _whole_words(blocks: Iterable[str]) -> Iterator[str]:
    """The same text, cut only at a single space between two words."""
    held = ""
    for block in blocks:
        if held and (gap := _LAST_GAP.search(block)):
            yield held + block[: gap.start()]
            held = block[gap.start() :]
        else:
            held += block
    yield held


def _marked(blocks: Iterable[str]) -> Iterator[str]:
    """The same text with its broken words repaired, and a piece of its own at the end of each paragraph."""
    wrapped = None
    for block in _whole_words(blocks):
        if "\r" in block:
            block = block.replace("\r\n", "\n").replace("\r", "\n")
        wrapped = _is_wrapped(block) if wrapped is None else wrapped
        block = steps.repair_line_breaks(block)
        yield _BLANK_LINE.sub(f" {_BREAK} ", block) if wrapped else block.replace("\n", f" {_BREAK} ")


@njit(cache=True)
def _nothing_seen() -> dict[np.uint64, int]:
    """An empty dict that compiled code can fill. One made in Python would be compiled anew in every run."""
    return {np.uint64(0): 0 for _ in range(0)}


@njit(cache=True, nogil=True)
def _number_pieces(
    letters: np.ndarray, seen: dict[np.uint64, int]
) -> tuple[np.ndarray, list[int], list[int]]:
    """Number the pieces that end in a space, equal ones alike. Also give each new one's start and stop."""
    numbers, starts, stops = [], [], []
    start, mark = 0, np.uint64(0)
    for at, letter in enumerate(letters):
        if not _IS_SPACE[min(letter, len(_IS_SPACE) - 1)]:
            # A piece is known by a hash of 64 bits, which spares making a string of it.
            mark = (mark ^ (mark >> np.uint64(32)) ^ np.uint64(letter + 1)) * np.uint64(0x9E3779B97F4A7C15)
            continue
        if at > start:
            if mark not in seen:
                starts.append(start)
                stops.append(at)
                seen[mark] = len(seen)
            numbers.append(seen[mark])
        start, mark = at + 1, np.uint64(0)
    return np.array(numbers), starts, stops


@njit(cache=True, nogil=True)
def _spell_out(
    pieces: np.ndarray, runs: np.ndarray, symbols: np.ndarray, small: np.ndarray, cased: bool, gap: int
) -> tuple[np.ndarray, np.ndarray, int]:
    """The words of pieces that follow the boundary `gap`, the boundary before each, and that after the last."""
    ids, gaps = [], []
    for piece in pieces:
        for place in range(runs[piece], runs[piece + 1]):
            if symbols[place] < 0:
                gap = max(gap, -symbols[place])
            else:
                ids.append(symbols[place])
                gaps.append(np.int8(_SPACE if gap == _MAYBE and cased and small[place] else gap))
                gap = _SPACE
    return np.array(ids), np.array(gaps), gap


def _parts(piece: str, language: str) -> Iterator[str | int]:
    """The words of one piece, and the boundaries among them."""
    if piece in (_BREAK, "."):
        yield _PARAGRAPH if piece == _BREAK else _SENTENCE
        return
    rest, word = piece, ""
    for word in steps.split_words(piece, language):
        between, _, rest = rest.partition(word)
        if between and _STOP.search(between):
            yield _MAYBE
        yield from steps.split_pronouns(word, language)
    is_initial = len(word) == 1 and word.isupper() and word != "I"
    if rest == "." and (is_initial or word.lower() in _TITLES):
        return
    if _STOP.search(rest) or (language == "el" and ";" in rest):  # Greek asks with a semicolon
        yield _MAYBE


class Tokeniser:
    """Collects documents into one Corpus.

    A text repeats itself, so each distinct piece between spaces is analysed once, into a run of symbols:
    a word's number, or the negative of a boundary's. The rest is looking up those runs.
    """

    def __init__(self, language: str) -> None:
        self.language = steps.language_code(language)
        self._seen = _nothing_seen()
        self._words: dict[str, int] = defaultdict(count().__next__)
        self._symbols, self._small, self._runs = array("i"), array("b"), array("q", [0])
        self._ids, self._gaps = array("i"), array("b")

    def add(self, blocks: Iterable[str]) -> None:
        """Read one document, given as consecutive stretches of its text."""
        gap = _PARAGRAPH
        # One thread, since each block's numbers follow on from the last one's.
        for numbers, new, cased in map_ahead(self._cut, _marked(blocks), threads=1):
            self._analyse(new)
            gap = self._add_pieces(numbers, cased, gap)

    def corpus(self, name: str) -> Corpus:
        ids, gaps = np.asarray(self._ids), np.asarray(self._gaps)
        starts, paragraphs = (
            np.r_[np.flatnonzero(gaps), len(ids)],
            np.cumsum(gaps[gaps > 0] == _PARAGRAPH) - 1,
        )
        return Corpus(list(self._words), ids, starts, paragraphs, self.language, name).ranked()

    def _cut(self, block: str) -> tuple[np.ndarray, list[str], bool]:
        """The numbers of a block's pieces, those pieces that are new, and whether it has any capitals."""
        letters = np.frombuffer(f"{block} ".encode("utf-32-le", "surrogatepass"), np.uint32)
        numbers, starts, stops = _number_pieces(letters, self._seen)
        new = [block[start:stop] for start, stop in zip(starts, stops, strict=True)]
        return numbers, new, not block.islower()

    def _add_pieces(self, numbers: np.ndarray, cased: bool, gap: int) -> int:
        runs, symbols, small = map(np.asarray, (self._runs, self._symbols, self._small))
        ids, gaps, gap = _spell_out(numbers, runs, symbols, small, cased, gap)
        self._ids.frombytes(ids.tobytes())
        self._gaps.frombytes(gaps.tobytes())
        return gap

    def _analyse(self, pieces: list[str]) -> None:
        """Record the run of symbols of each piece."""
        inert = ',:"“”«»()[]*_-—' if self.language == "el" else ';,:"“”«»()[]*_-—'
        for piece in map(steps.repair_characters, pieces):
            bare = piece.strip(inert)  # most pieces are one word, with marks that end nothing
            for part in (bare,) if bare.isalnum() else _parts(piece, self.language):
                if isinstance(part, str):
                    self._symbols.append(self._words[steps.lower_case(part, self.language)])
                    self._small.append(part[0].islower())
                else:
                    self._symbols.append(-part)
                    self._small.append(False)
            self._runs.append(len(self._symbols))


def corpus_from_string(text: str, language: str = "en", name: str = "text") -> Corpus:
    """Repair a text, and cut it into paragraphs, sentences and lower-case words.

    In text wrapped to a page a blank line ends a paragraph; in any other, every line is one.
    """
    tokeniser = Tokeniser(language)
    tokeniser.add(text[start : start + BLOCK] for start in range(0, len(text), BLOCK))
    return tokeniser.corpus(name)

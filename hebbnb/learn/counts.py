"""Counting which words stand near which, and joining those counts into a word's contexts."""

from collections.abc import Callable, Sequence

import numpy as np
from numba import njit
from numba.cpython.unsafe.numbers import trailing_zeros
from numpy.typing import ArrayLike
from scipy import sparse

from hebbnb.data.corpus import Corpus
from hebbnb.support.allowed import Boundary
from hebbnb.support.machine import require_memory, thread_map
from hebbnb.support.progress import working

Window = tuple[np.ndarray, np.ndarray]  # the weights to the left and to the right, nearest first
Blocks = list[sparse.csr_array]
_NONE = np.zeros(0)
_TOGETHER = 32  # windows that are fetched from memory at once
_PIECE = 250_000  # A thread counts a run of rows with about this many tokens at a time.


def cooccurrences(
    corpus: Corpus, weights: ArrayLike, boundary: Boundary = "none", both_sides: bool = False
) -> sparse.csr_array:
    """Entry (i, j) sums `weights[δ - 1]` over every time that word j stands δ places after word i.

    With `both_sides`, it may also stand before it. The matrix is float32, with sorted rows and no stored zeros.
    """
    after = np.array(weights, np.float64)
    return _count(corpus, [(after if both_sides else _NONE, after)], None, boundary, list)[0]


def context_counts(
    corpus: Corpus,
    radius: int,
    near: int,
    contexts: int | None = None,
    boundary: Boundary = "none",
    then: Callable[[Blocks], Blocks] = list,
) -> Blocks:
    """Counts of each word with the `contexts` most frequent words, in one or three blocks.

    The first is a triangular window of `radius` places on both sides. If `near` > 0, the second and third
    hold that many neighbours to the right and to the left, weighted by 1/distance. `then` may change the
    blocks. It is given a few of their rows at a time, on the thread that counted them.
    """
    triangle, fading = 1 - np.arange(radius) / radius, 1 / np.arange(1, near + 1)
    windows = [(triangle, triangle), (_NONE, fading), (fading, _NONE)]
    return _count(corpus, windows if near else windows[:1], contexts, boundary, then)


def side_by_side(blocks: Sequence[sparse.csr_array], wide_gain: float = 1.0) -> sparse.csr_array:
    """Join blocks into unit rows, in which the first is `wide_gain` times as long as each of the others.

    The blocks are rescaled in place, since they can take gigabytes.
    """
    from sklearn.preprocessing import normalize

    parts = [normalize(block, copy=False) for block in blocks]
    parts[0].data *= wide_gain
    return normalize(sparse.hstack(parts, format="csr"), copy=False)


def _count(
    corpus: Corpus, windows: list[Window], contexts: int | None, boundary: Boundary, then: Callable
) -> Blocks:
    """For each window, the counts of every word with the `contexts` most frequent ones."""
    pieces = _count_pieces(corpus, windows, contexts, boundary, then)
    return [sparse.vstack(block, format="csr") for block in zip(*pieces, strict=True)]


def _count_pieces(
    corpus: Corpus, windows: list[Window], contexts: int | None, boundary: Boundary, then: Callable
) -> list[Blocks]:
    """The same, for one run of rows after another. The concordance is freed before they are joined."""
    width = len(corpus.words[:contexts])
    # The most entries that each row could have. Text fills about a third of them, at 8 bytes and a copy.
    rooms = [np.minimum(corpus.counts * (len(left) + len(right)), width) for left, right in windows]
    require_memory(12 * corpus.n_tokens + 5 * np.sum(rooms), f"counting the word pairs of {corpus.name}")
    first = np.r_[0, corpus.counts.cumsum()]  # Word i has places[first[i] : first[i + 1]].
    ids, offsets = np.ascontiguousarray(corpus.ids, np.int32), corpus.offsets(boundary).astype(np.int64)
    text, places = _concordance(ids, offsets, first, width)
    inner = np.searchsorted(first, np.arange(_PIECE, corpus.n_tokens, _PIECE))
    cuts = np.r_[0, np.union1d(inner, len(corpus.words))]

    def count(start: int, stop: int) -> Blocks:
        blocks = []
        for window, room in zip(windows, rooms, strict=True):
            slots = first[start : stop + 1]
            values, columns, starts = _count_rows(text, places, slots, *window, width, room[start:stop].sum())
            starts = starts.astype(np.int32 if len(values) < 2**31 else np.int64)
            blocks.append(sparse.csr_array((values, columns, starts), shape=(stop - start, width)))
        return then(blocks)

    with working("counting"):
        return thread_map(count, cuts, cuts[1:])


@njit(cache=True, nogil=True)
def _concordance(
    ids: np.ndarray, offsets: np.ndarray, first: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    """The text as columns, with −1 at each boundary, and every token's place in it, grouped by word.

    The words that are too rare to be contexts share one spare column, number `width`.
    """
    text, places = np.full(len(ids) + len(offsets), -1, np.int32), np.empty(len(ids), np.uint32)
    free = first.copy()
    for span in range(1, len(offsets)):
        for token in range(offsets[span - 1], offsets[span]):
            word = ids[token]
            text[token + span], places[free[word]] = min(word, width), token + span
            free[word] += 1
    return text, places


@njit(cache=True, nogil=True)
def _count_rows(
    text: np.ndarray,
    places: np.ndarray,
    first: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    width: int,
    room: int,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Some rows of the counts: their values, those values' columns, and where each row starts among them.

    A row is summed in a dense array. Most of it stays zero, so `seen` marks the columns in use, with
    one bit for each and 64 to a number, and only those are read back.
    """
    values, columns = np.empty(room, np.float32), np.empty(room, np.int32)
    starts = np.zeros(len(first), np.int64)
    sums, seen = np.zeros(width + 1), np.zeros(width // 64 + 1, np.int64)
    filled = 0
    for row in range(len(first) - 1):
        for start in range(first[row], first[row + 1], _TOGETHER):
            some = places[start : min(start + _TOGETHER, first[row + 1])]
            # A look at each window first lets the waits for memory overlap. The spare column takes the sum.
            for place in some:
                before, after = max(place - len(left), 0), min(place + len(right), len(text) - 1)
                sums[width] += text[before] + text[place] + text[after]
            for place in some:
                _add_side(text, place, -1, left, sums, seen)
                _add_side(text, place, 1, right, sums, seen)
        sums[width] = 0
        for group in range(len(seen)):
            while seen[group]:
                j = 64 * group + trailing_zeros(seen[group])  # type: ignore[call-arg]
                seen[group] &= seen[group] - 1  # Clear the lowest bit, which was column j's.
                if sums[j] != 0:
                    values[filled], columns[filled] = sums[j], j
                    sums[j] = 0
                    filled += 1
        starts[row + 1] = filled
    return values[:filled], columns[:filled], starts


@njit(cache=True, nogil=True)
def _add_side(
    text: np.ndarray, place: int, direction: int, weights: np.ndarray, sums: np.ndarray, seen: np.ndarray
) -> None:
    for step in range(len(weights)):
        neighbour = text[np.uint64(place + direction * (step + 1))]
        if neighbour < 0:
            break
        column = np.uint32(neighbour)
        sums[column] += weights[step]
        seen[column // 64] |= 1 << (column % 64)

"""`compare`: how far two sets of word vectors agree, each score beside its floor."""

import textwrap
from collections.abc import Iterable
from dataclasses import asdict, astuple, dataclass
from functools import partial
from operator import call
from typing import Any

import numpy as np
import pandas as pd

from hebbnb import controls
from hebbnb.embedding import Embedding
from hebbnb.errors import InputError, NotEnoughData
from hebbnb.metrics.estimate import Estimate, share
from hebbnb.metrics.neighbours import relisted
from hebbnb.metrics.pairing import Coverage, pair_rows
from hebbnb.metrics.scorecard import SCORES, lists_of, measure, measure_with_intervals
from hebbnb.support import markup
from hebbnb.support.arrays import matrix, unit_rows
from hebbnb.support.machine import require_memory, serial_blas, thread_map

FEWEST_PAIRS, MOST_PAIRS = 20, 5000
_BY_SPELLING = (
    "With no lexicon, words were paired by spelling: {coverage.scored:,} of them, such as {examples}. "
    "That suits two spaces of one language. Two languages share mostly names and numbers, which are few "
    "and easy to match, so the score would say little about their other words: give a lexicon."
)
_LEAK = (
    "Vectors learnt from a text and its own translation score too well, since a word and its partner "
    "stand in the same sentences. No floor here can see that, so train on parts that do not overlap."
)


@dataclass(frozen=True)
class Score:
    """A score with its 95% interval over words, and what it reads when the words are paired wrongly."""

    estimate: Estimate
    floor: float


@dataclass(frozen=True, repr=False)
class Comparison:
    """`headline` is held-out P@1 less its floor. `scores` has the keys of `metrics.scorecard.SCORES`.

    The words were `paired_by` "lexicon" or "spelling". `notes` tells of faults found in the vectors,
    and `cautions` of what the scores cannot show.
    """

    headline: Estimate
    scores: dict[str, Score]
    coverage: Coverage
    notes: list[str]
    paired_by: str
    cautions: list[str]

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for `json.dumps`."""
        scores = {
            key: {**asdict(score.estimate), "floor": score.floor, "better": SCORES[key].better}
            for key, score in self.scores.items()
        }
        return {**asdict(self), "scores": scores}

    def _summary(self) -> list[str]:
        found, (gain, low, high) = self.scores["p_at_1"], astuple(self.headline)
        verdict = "not clearly" if low <= 0 else "well" if found.estimate.low > 2 * found.floor else "little"
        return [
            f"A rotation fitted on other pairs takes {100 * found.estimate.value:.3g}% of the words straight "
            f"to their partner, out of {self.coverage.scored:,} candidates paired by {self.paired_by}. "
            f"That is {verdict} above the floor of {100 * found.floor:.3g}%.",
            f"Headline (P@1 less its floor): {gain:z.3f}, 95% interval {low:z.3f} to {high:z.3f}.",
        ]

    def _table(self) -> pd.DataFrame:
        rows = {}
        for key, score in self.scores.items():
            value, low, high, floor = (f"{number:z.3f}" for number in (*astuple(score.estimate), score.floor))
            rows[SCORES[key].label] = value, f"{low} to {high}", floor, SCORES[key].better
        return pd.DataFrame.from_dict(rows, "index", columns=["value", "95% interval", "floor", "better"])

    def _footnotes(self) -> list[str]:
        floor = "Floor: the same score with partners swapped among words of like frequency (nearby rows)."
        return [
            floor,
            f"Coverage: {self.coverage}",
            *(f"Note: {note}" for note in self.notes),
            *self.cautions,
        ]

    def __repr__(self) -> str:
        summary = [textwrap.fill(line, 79) for line in self._summary()]
        notes = [textwrap.fill(note, 79, subsequent_indent="  ") for note in self._footnotes()]
        return "\n".join([*summary, "", self._table().to_string(), "", *notes])

    def _repr_html_(self) -> str:
        notes = markup.paragraph(" ".join(self._footnotes()), "caption")
        return markup.paragraph(" ".join(self._summary())) + markup.table(self._table()) + notes


def compare(a: Embedding, b: Embedding, lexicon: Iterable[tuple[str, str]] | None = None) -> Comparison:
    """Score two embeddings, of any widths, on the pairs in `lexicon`, or else on identical words.

    The floors take the order of `a.words` as the order of frequency. Of more than 5,000 pairs,
    a fixed random sample is scored.
    """
    if not (isinstance(a, Embedding) and isinstance(b, Embedding)):
        raise InputError("compare takes two Embeddings: see hebbnb.read_vectors and hebbnb.Embedding")
    rows_a, rows_b, coverage = pair_rows(a, b, lexicon, MOST_PAIRS)
    n = coverage.scored
    if n < FEWEST_PAIRS:
        raise NotEnoughData(f"a comparison needs {FEWEST_PAIRS} pairs of words with vectors: {coverage}")
    require_memory(64 * n * (a.dim + b.dim), f"comparing vectors of {a.dim:,} and {b.dim:,} dimensions")
    A, B = (unit_rows(matrix(side).astype(float)) for side in (a.vectors[rows_a], b.vectors[rows_b]))
    with serial_blas():
        near_a, near_b = lists_of(A, B)
        # A pair that agrees without any learning stays together in the floor, and so earns nothing.
        ordered, copied = controls.follows_order(A) & controls.follows_order(B), controls.shared_start(A, B)
    free = np.flatnonzero(~(ordered | copied))

    def shuffled(seed: int) -> dict[str, float]:
        order = np.arange(n)
        order[free] = free[controls.mismatch(len(free), seed, controls.BAND)]
        return measure(A, B[order], lists=[near_a, relisted(near_b, order)])

    floors = [partial(shuffled, seed) for seed in range(np.clip(MOST_PAIRS // n, 1, 10))]
    estimates, *shuffles = thread_map(
        call, [partial(measure_with_intervals, A, B, [near_a, near_b]), *floors]
    )
    scores = {key: Score(estimates[key], float(np.mean([s[key] for s in shuffles]))) for key in SCORES}

    warnings = {
        "both sides hold the same random numbers, as untrained nets with one seed do. "
        "The floor counts those pairs too.": (copied & ~ordered).mean() > 0.1,
        "the vectors have collapsed, or encode little but the order of their rows (frequency). "
        "The floor counts that too.": ordered.mean() > 0.5,
        "there are too few pairs to fix a rotation in so many dimensions, so P@1 and P@10 "
        "understate the match. 10-recall needs no rotation.": 0.8 * n < min(a.dim, b.dim),
    }
    headline = estimates["p_at_1"] - share(scores["p_at_1"].floor, n)
    notes = [note for note, applies in warnings.items() if applies]
    if lexicon is not None:
        return Comparison(headline, scores, coverage, notes, "lexicon", [_LEAK])
    examples = ", ".join(repr(a.words[row][:30]) for row in rows_a[n // 10 :: n // 5][:5])
    cautions = [_BY_SPELLING.format(coverage=coverage, examples=examples), _LEAK]
    return Comparison(headline, scores, coverage, notes, "spelling", cautions)

"""The one door from a notebook to the course: its settings, its shared steps, and showing its results."""

from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.figure import Figure
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from hebbnb.course import (
    claim_boxes,
    exercises,
    pair_plots,
    params,
    part_four,
    part_one,
    part_three,
    part_two,
    plots,
)
from hebbnb.course.bitext import europarl_bitext, load_bitext
from hebbnb.course.claims import Claim, Measured, chance_passes, closest_margin, judge, verdict_of
from hebbnb.course.part_two import train
from hebbnb.course.report import read_report
from hebbnb.course.saving import save
from hebbnb.data.corpus import Corpus
from hebbnb.embedding import Embedding
from hebbnb.errors import NotEnoughData, show_notes
from hebbnb.metrics.estimate import Estimate
from hebbnb.support import markup
from hebbnb.support.machine import thread_map
from hebbnb.support.markup import format_number
from hebbnb.support.progress import progress, watch_cells

__all__ = [
    "Chapter",
    "claim_boxes",
    "europarl_bitext",
    "format_number",
    "judge",
    "load_bitext",
    "pair_plots",
    "params",
    "part_four",
    "part_one",
    "part_three",
    "part_two",
    "plots",
    "progress",
    "read_report",
    "thread_map",
    "train",
]

MOST_SHARED = 0.05  # of a text, between its halves; formulas and refrains stay well below this
ROUGH = "Quick preset: the runs are small and the verdicts rough."


def _show(html: str, text: str, **record: Any) -> None:
    """Display a result. `record` rides in the output's metadata, where the build collects it."""
    metadata = {"hebbnb": record} if record else {}
    display({"text/html": html, "text/plain": text}, raw=True, metadata=metadata)


def _warn_if_doubled(corpus: Corpus) -> None:
    shared = max(corpus.shared_between_halves(cut) for cut in ("even-odd", "begin-end"))
    if shared > MOST_SHARED:
        warning = (
            f"{shared:.0%} of {corpus.name} is sentences that stand in both of its halves, so any score that "
            "compares the halves is too high. Is part of the text there twice?"
        )
        _show(markup.callout("Warning", warning), warning)


class Chapter:
    """One run of one notebook: `run = Chapter("05-windows-and-training", globals())`.

    It checks the parameters, fills in the preset, and keeps the result in `settings`.
    """

    def __init__(self, name: str, namespace: Mapping[str, Any]) -> None:
        # On a second run the namespace also holds the chapter's own variables, which may have any name.
        if not any(isinstance(value, Chapter) for value in namespace.values()):
            params.refuse_misspelt(namespace)
        self.name = name
        self.settings = params.from_namespace(namespace)
        self._claims: dict[str, Claim] = {}
        self._cases: dict[str, tuple[exercises.Case, ...]] = {}
        self._opening = "This page uses"
        plots.use_style()
        watch_cells()
        show_notes(lambda note: _show(markup.callout("Note", note), note))
        # BLAS rounds differently with more threads, and a seed must give the same numbers anywhere.
        threadpool_limits(1, "blas")

    def uses(self, *sources: Corpus | Embedding | str, note: str = "") -> None:
        """Say which data the page rests on. A string describes data that the chapter itself generates."""
        entries = []
        for source in sources:
            if isinstance(source, Corpus):
                label = "generated: " if source.generated else ""
                _warn_if_doubled(source)
                text = f"{source.name} ({label}{source.n_tokens:,} tokens)"
            else:
                text = source if isinstance(source, str) else f"pretrained vectors of {len(source):,} words"
            entries.append({"description": text, "checksum": getattr(source, "digest", "")})
        sentence = f"{self._opening} {'; '.join(entry['description'] for entry in entries)}."
        self._opening = "This page also uses"
        warning = ROUGH if self.settings.preset == "quick" else ""
        _show(markup.callout("Data", sentence, note, warning), sentence, data=entries)

    def needs(self, enough: bool, what: str) -> None:
        """End the chapter here, saying what it needs, unless there is enough data."""
        if not enough:
            raise NotEnoughData(f"this chapter needs {what}")

    def say(self, text: str) -> None:
        """A sentence made from this run's numbers. It is plain text, not Markdown."""
        _show(markup.paragraph(text), text)

    def table(self, rows: pd.DataFrame, caption: str, decimals: int | None = None) -> None:
        """A table. Cells may hold words, numbers or Estimates. `decimals` rounds the page, but no export."""
        shown = rows if decimals is None else rows.round(decimals)
        _show(markup.table(shown, caption), caption, **save({"": rows}))

    def figure(self, figure: Figure, caption: str, alt: str) -> None:
        """A figure, a caption that says what to look for, and a description for those who cannot see it."""
        png = plots.render(figure)
        size = {"width": round(figure.get_figwidth() * 100)}
        metadata = {"image/png": size, "hebbnb": {"alt": alt}}
        display({"image/png": png, "text/plain": alt}, raw=True, metadata=metadata)
        _show(markup.paragraph(caption, "caption of-figure"), caption, **save({"": figure}))

    def vectors(self, name: str, embedding: Embedding) -> None:
        """Name some trained vectors, so that `hebbnb build --export` saves them."""
        if record := save({name: embedding}):
            _show("", "", **record)

    def explore(
        self, frames: Mapping[str, Figure | pd.DataFrame], label: str, caption: str, alt: str = ""
    ) -> None:
        """An interactive figure: a slider over named figures, or a menu of named tables."""
        panes = {
            name: markup.image(plots.render(frame, dpi=100), f"{alt} {name}")
            if isinstance(frame, Figure)
            else markup.table(frame)
            for name, frame in frames.items()
        }
        slider = all(isinstance(frame, Figure) for frame in frames.values())
        below = markup.paragraph(caption, "caption of-figure" if slider else "caption of-table")
        record = save({f"{place} {name}": frame for place, (name, frame) in enumerate(frames.items(), 1)})
        _show(markup.chooser(panes, label, slider) + below, caption, **record)

    def check(self, statement: str, left: ArrayLike, right: ArrayLike, tolerance: float = 1e-9) -> None:
        """A mathematical identity. If the two sides differ by more than `tolerance`, the build stops."""
        self._confirm(statement, float(np.abs(np.subtract(left, right, dtype=float)).max()), tolerance, "gap")

    def check_bound(
        self, statement: str, smaller: ArrayLike, larger: ArrayLike, tolerance: float = 1e-9
    ) -> None:
        """A mathematical inequality. If it fails anywhere, the build stops."""
        excess = float(np.subtract(smaller, larger, dtype=float).max(initial=0))
        self._confirm(statement, excess, tolerance, "excess")

    def _confirm(self, statement: str, error: float, tolerance: float, kind: str) -> None:
        detail = f"Largest {kind}: {error:.2g}; allowed: {tolerance:.2g}."
        if not error <= tolerance:
            raise ArithmeticError(f"{statement} {detail}")
        _show(markup.callout("Checked", statement, detail), statement)

    def claim(
        self,
        key: str,
        statement: str,
        measure: str,
        value: Measured,
        *,
        above: Measured | None = None,
        below: Measured | None = None,
        floor: Measured | None = None,
        source: str = "",
        paper: str = "",
        leading: bool = False,
        testable: bool = True,
    ) -> None:
        """An empirical claim, which holds if `value` is clearly `above` or `below` something (or both).

        Each quantity is one value a seed, an Estimate, or an exact number. `measure` names the value,
        and `floor` is what chance gives. A paper's claim has a `source` and that `paper`'s own figure.
        A `leading` claim carries the argument, and the others are folded. Pass `testable=False` if the same
        test is not passed by a larger text that is cut down to this size: failing here then says nothing.
        """
        least, most, chance = (None if part is None else Estimate.of(part) for part in (above, below, floor))
        found, gap = Estimate.of(value), closest_margin(value, above, below)
        verdict = verdict_of(gap)
        if verdict != "holds" and not testable:
            verdict = "not testable at this size"
        claim = Claim(
            key,
            self.name,
            statement,
            verdict,
            measure,
            found,
            least,
            most,
            chance,
            source,
            paper,
            gap,
            by_chance=chance_passes(floor, above, below),
            leading=leading,
        )
        self._claims[key] = claim
        _show(claim_boxes.claim_box(claim), claim.outcome, claim=asdict(claim))

    def reading(
        self,
        text: str,
        rests_on: Mapping[str, str] | None = None,
        *,
        provided: bool = True,
        among: Mapping[str, Claim] | None = None,
        heading: str = "What it showed.",
    ) -> None:
        """What an experiment showed, in the author's words. It is withheld if this run came out otherwise.

        `rests_on` gives the outcome that the text assumes for each claim, by key, in this chapter or `among`
        others. `provided` is whatever else the text says of this run's numbers, worked out from them.
        """
        claims, rests_on = self._claims if among is None else among, rests_on or {}
        reasons = [] if provided else ["The numbers do not show the pattern that it explains."]
        for key, assumed in rests_on.items():
            if assumed not in claim_boxes.COLOURS:
                raise ValueError(f"{assumed!r} is no outcome: choose from {', '.join(claim_boxes.COLOURS)}")
            if key not in claims:
                reasons.append(f"The claim {key} was not tested.")
            elif (claim := claims[key]).outcome != assumed:
                reasons.append(f"“{claim.statement}” It assumes “{assumed}”, and here: {claim.outcome}.")
        record = {"chapter": self.name, "text": None if reasons else text, "rests_on": dict(rests_on)}
        if reasons:
            _show(claim_boxes.withheld_box(reasons), "Reading withheld", reading=record)
        else:
            _show(
                claim_boxes.reading_box(heading, text, [claims[key] for key in rests_on]),
                text,
                reading=record,
            )

    def calibrate(self, key: str, finding: str, measure: str, planted: Measured, blank: Measured) -> None:
        """A claim about a test: its effect in planted text is four times any that blank text allows.

        `finding` begins the statement, as in "The test finds the planted suffixes".
        """
        nothing = Estimate.of(blank)
        statement = f"{finding}, and under a quarter as much where nothing was planted."
        self.claim(key, statement, measure, planted, above=4 * max(-nothing.low, nothing.high), floor=nothing)

    def exercise(self, number: str, *cases: exercises.Case) -> None:
        """Set an exercise's checks. Each is (arguments, the right result or a test of it, a hint)."""
        self._cases[number] = cases

    def mark(self, number: str, answer: Callable, must_be: exercises.Mark | None = None) -> None:
        """Say whether a function answers the exercise. If it is not what it `must_be`, the build stops."""
        if number not in self._cases:
            return self.say(f"Run the folded cell above first: it holds the checks of exercise {number}.")
        mark, advice = exercises.mark(answer, self._cases[number])
        if must_be not in (None, mark):
            raise ArithmeticError(f"exercise {number}: this answer should be {must_be}. {advice}")
        box = markup.callout(exercises.HEADINGS[mark], advice, colour=exercises.COLOURS[mark])
        _show(box, advice, mark={"exercise": number, "mark": mark})

    def recap(self) -> None:
        """List the claims that the chapter has made, with their verdicts."""
        _show(claim_boxes.recap(self._claims.values()), "The chapter's verdicts")

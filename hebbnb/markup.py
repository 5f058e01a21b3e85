"""Results as HTML. Everything is escaped here, so a user's words stay words."""

from base64 import b64encode
from collections.abc import Iterable, Mapping
from html import escape
from numbers import Integral, Real

import pandas as pd

from hebbnb.claims import Claim
from hebbnb.estimate import figure

COLOURS = {"holds": "#009e73", "does not hold": "#d55e00", "too close to call": "#e69f00"}


def block(inner: str, kind: str, style: str = "") -> str:
    # The two MathJax classes keep $x$ as text in JupyterLab and on the site.
    return f'<div class="hebbnb {kind} tex2jax_ignore mathjax_ignore" style="{style}">{inner}</div>'


def paragraph(text: str, kind: str = "result") -> str:
    return block(escape(text), kind)


def _with_details(sentence: str, *details: str) -> str:
    return escape(sentence) + "".join(f"<br><small>{escape(line)}</small>" for line in details if line)


def callout(heading: str, *lines: str) -> str:
    """A marked box: a heading, its sentence, and smaller lines of detail."""
    style = f"border-left:4px solid {COLOURS.get(heading.lower(), '#888')};padding:.4em .8em;margin:.4em 0"
    return block(f"<strong>{escape(heading)}.</strong> {_with_details(*lines)}", "callout", style)


def cell(value: object) -> str:
    if value is None or (isinstance(value, Real) and value != value):
        return "–"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    return figure(float(value)) if isinstance(value, Real) else str(value)


def table(rows: pd.DataFrame, caption: str = "") -> str:
    """A table that scrolls sideways on a phone. Row numbers are left out; any other index is shown."""
    labelled = not isinstance(rows.index, pd.RangeIndex) or rows.index.name is not None
    shown = rows.astype(object).map(cell)
    if labelled and any(rows.index.names):
        shown, labelled = shown.reset_index(allow_duplicates=True), False
    html = shown.to_html(index=labelled, border=0, justify="left")
    return block(html, "table-box", "overflow-x:auto") + (paragraph(caption, "caption") if caption else "")


def link(text: str, chapter: str) -> str:
    """A link to a chapter's notebook. The site points it at the chapter's page instead."""
    return f'<a href="{escape(chapter)}.ipynb">{escape(text)}</a>'


def claims_table(claims: Iterable[Claim]) -> str:
    """Each claim with its source, this run's figure and its verdict. Two columns, so that it fits a phone."""
    rows = []
    for claim in claims:
        chapter = link(f"Chapter {int(claim.chapter[:2])}", claim.chapter)
        edge = f"border-left:4px solid {COLOURS[claim.verdict]};white-space:nowrap;vertical-align:top"
        verdict = f'<td style="{edge}"><strong>{claim.verdict}</strong><br>{chapter}</td>'
        text = _with_details(claim.statement, *claim.details)
        rows.append(f'<tr>{verdict}<td style="text-align:left">{text}</td></tr>')
    return block(f"<table>{''.join(rows)}</table>", "table-box")


def image(png: bytes, alt: str) -> str:
    source = "data:image/png;base64," + b64encode(png).decode()
    return f'<img alt="{escape(alt)}" style="max-width:100%" src="{source}">'


def chooser(frames: Mapping[str, str], label: str, slider: bool) -> str:
    """Show one of several ready-made frames at a time, with no server and no library."""
    show = "this.closest('.chooser').querySelectorAll('.frame').forEach((f,i)=>f.hidden=i!=this.value)"
    if slider:
        control = f'<input type="range" min="0" max="{len(frames) - 1}" value="0" oninput="{show}">'
    else:
        options = "".join(f'<option value="{i}">{escape(name)}</option>' for i, name in enumerate(frames))
        control = f'<select oninput="{show}">{options}</select>'
    panes = "".join(
        f'<div class="frame"{" hidden" if i else ""}><p><strong>{escape(name)}</strong></p>{html}</div>'
        for i, (name, html) in enumerate(frames.items())
    )
    return block(f"<label>{escape(label)} {control}</label>{panes}", "chooser")

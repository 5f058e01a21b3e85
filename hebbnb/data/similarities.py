"""Reading pairs of words that people have rated for similarity."""

import re
from collections import Counter
from pathlib import Path

from hebbnb.data.rows import MISSING, Row, as_number, as_word, read_rows, refuse_thousands_marks
from hebbnb.errors import InputError


def read_similarities(path: str | Path, encoding: str | None = None) -> list[tuple[str, str, float]]:
    """Two words and a score a row. Of further columns, the first that holds a number is the score."""

    def score_column(cells: list[str]) -> int | None:
        found = (i for i in range(2, len(cells)) if as_number(cells[i]) is not None)
        return next(found, None) if all(cells[:2]) else None

    rows = read_rows(path, lambda cells: score_column(cells) is not None, encoding=encoding)
    columns = Counter(column for row in rows if (column := score_column(row.cells)))
    if not columns:
        raise InputError(f"{path} holds no similarities: each row needs two words and a number")
    column = columns.most_common(1)[0][0]
    first = next(i for i, row in enumerate(rows) if score_column(row.cells) == column)
    above = rows[first - 1].cells if first else []
    # A row of two words with a missing score is a fault, not a heading.
    first -= len(above) > column and all(above[:2]) and bool(MISSING.fullmatch(above[column]))
    width = min(len(row.cells) for row in rows[max(first - 1, 0) :] if len(row.cells) > column)
    scored = []
    for line, cells in rows[first:]:
        score = as_number(cells[column]) if len(cells) > column and all(cells[:2]) else None
        if score is None:
            raise InputError(
                f"{path}, line {line}: expected two words and a number, not {' '.join(cells)[:60]!r}"
            )
        if len(cells) > width and re.fullmatch(r"[-+]?\d+,\d+", number := ",".join(cells[column:][:2])):
            raise InputError(f"{path}, line {line}: a column too many; if {number} is one score, use a point")
        scored.append((as_word(cells[0]), as_word(cells[1]), score))
    refuse_thousands_marks([Row(line, [cells[column]]) for line, cells in rows[first:]], path)
    return scored

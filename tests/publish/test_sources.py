"""Every chapter follows the template."""

import re

import pytest

from hebbnb import params
from hebbnb.publish import pdf, sources
from hebbnb.publish.sources import has_tag

every_chapter = pytest.mark.parametrize("name", sources.chapter_names())


def test_the_contents_list_every_chapter():
    listed = [page.removeprefix("notebooks/") for page in pdf.pages() if page.startswith("notebooks/")]
    assert listed == sources.chapter_names()


def test_every_setting_is_used_and_reaches_the_report():
    used = {
        name: set(sources.parameter_names(sources.read_chapter(name))) for name in sources.chapter_names()
    }
    report = used.pop(sources.REPORT)
    assert report == set().union(*used.values()) == set(params.FIELDS) - set(params.Site.model_fields)


def test_the_reading_list_names_short_files_that_exist():
    listed = re.findall(r"`([\w/]+\.py)`", (sources.ROOT / "book" / "package.md").read_text("utf-8"))
    lengths = [len((sources.ROOT / "hebbnb" / name).read_text("utf-8").splitlines()) for name in listed]
    assert max(lengths) <= 200


@every_chapter
def test_the_parameters_cell_holds_the_defaults(name):
    (cell,) = [cell for cell in sources.read_chapter(name).cells if has_tag(cell, "parameters")]
    values = {}
    exec(cell.source, {}, values)
    assert values == {setting: params.FIELDS[setting].default for setting in values}


@every_chapter
def test_the_template(name):
    cells = sources.read_chapter(name).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    assert not any(cell.get("outputs") for cell in cells)
    assert f'Chapter("{name}", globals())' in code and "run.uses(" in code
    assert code.endswith("run.recap()") or name == sources.REPORT
    assert not re.search(r"```\{|\{\w+(:\w+)?\}`", prose), "JupyterLab would show a directive raw"
    assert re.findall(r"^## (Where it breaks|Exercises|Summary)$", prose, re.M) == [
        "Where it breaks",
        "Exercises",
        "Summary",
    ]
    assert all(any(has_tag(cell, tag) for cell in cells) for tag in ("objectives", "predict"))
    exercises = [place for place, cell in enumerate(cells) if has_tag(cell, "exercise")]
    kinds = {
        re.match(rf"\*\*Exercise {int(name[:2])}\.\d \((.*?)\)", cells[place].source)[1]
        for place in exercises
    }
    assert kinds == {"on paper", "in code", "open"}
    assert all(has_tag(cells[place + 1], "solution") for place in exercises)

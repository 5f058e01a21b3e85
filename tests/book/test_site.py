"""Every built page, in a real browser."""

import json
import sys
import threading
from functools import cache, partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from hebbnb.publish import pdf, sources

pytestmark = pytest.mark.book
ROOT = Path(__file__).parents[2]
HTML = ROOT / "_build" / "html"

FAULTS = """async () => {
  await window.MathJax?.startup?.promise;
  document.querySelectorAll('details').forEach(fold => fold.open = true);
  const all = selector => [...document.querySelectorAll(selector)];
  const prose = document.querySelector('article').cloneNode(true);
  prose.querySelectorAll('pre, code, .math, .hebbnb, script').forEach(part => part.remove());
  return {
    'unrendered maths': all('.math').filter(m => !m.querySelector('mjx-container')).map(m => m.textContent),
    'bad maths': all('mjx-merror, mjx-mtext[style*="color: red"]').map(m => m.outerHTML.slice(0, 200)),
    'raw markup': prose.textContent.match(/.{0,30}(\\$|\\*\\*|\\]\\().{0,30}/g) || [],
    'broken images': all('img').filter(image => !image.naturalWidth).map(image => image.src.slice(0, 80)),
    'no alt text': all('article img').map(image => image.alt).filter(alt => alt.length < 20 || alt.endsWith('.png')),
    'printed output': all('.output:is(.stream, .stderr, .traceback, .text_plain)').map(o => o.textContent),
    'too wide': document.documentElement.scrollWidth > innerWidth ? [document.documentElement.scrollWidth] : [],
  };
}"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site():
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=HTML)) as server,
        pdf.browser() as chromium,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield chromium, f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


@pytest.fixture
def visit(site):
    """Open a page. The test fails on a console error, or on any request that leaves the site."""
    chromium, address = site
    context, problems = chromium.new_context(base_url=address), []

    def refuse(route):
        problems.append(f"outside request: {route.request.url}")
        route.abort()

    context.route(lambda url: not url.startswith(address), refuse)

    def open_page(name, width=1280, theme="light"):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=theme)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.goto(name)
        return page

    yield open_page
    context.close()
    assert problems == []


@cache
def text_of(path):
    return path.read_text("utf-8")


@pytest.mark.parametrize(("width", "theme"), [(1280, "light"), (375, "dark")])
@pytest.mark.parametrize("name", pdf.pages())
def test_page(visit, name, width, theme):
    page = visit(f"{name}.html", width, theme)
    assert {fault: found for fault, found in page.evaluate(FAULTS).items() if found} == {}
    assert page.get_attribute("html", "data-theme") == theme
    for link in map(urlsplit, page.evaluate("[...document.links].map(link => link.href)")):
        if link.hostname == "127.0.0.1":
            assert (target := HTML / unquote(link.path[1:])).is_file()
            assert not link.fragment or f'id="{unquote(link.fragment)}"' in text_of(target)


@pytest.mark.parametrize("name", sources.chapter_names())
def test_the_notebook_can_be_downloaded_and_names_no_local_path(name):
    page, notebook = (
        text_of(HTML / "notebooks" / f"{name}.html"),
        text_of(HTML / "_sources/notebooks" / f"{name}.ipynb"),
    )
    assert f"_sources/notebooks/{name}.ipynb" in page
    assert any(cell.get("outputs") for cell in json.loads(notebook)["cells"])
    assert not any(path in page + notebook for path in (f"{ROOT}/", f"{sys.prefix}/", "/tmp/"))


def test_the_source_pages(visit):
    names = [path.relative_to(HTML).as_posix() for path in (HTML / "_modules").rglob("*.html")]
    assert "_modules/hebbnb/learn/hebbian.html" in names
    for name in names:
        with visit(name, 375, "dark") as page:
            assert {fault: found for fault, found in page.evaluate(FAULTS).items() if found} == {}, name


def test_search(visit):
    visit("search.html?q=eigengap").locator(
        "#search-results a", has_text="Hebb’s rule as PCA"
    ).first.wait_for()


@pytest.mark.parametrize("name", ["01-hebb-rule-as-pca", "08-neighbours-and-t-sne", "09-the-noise-cone"])
def test_interactive_figures_move(visit, name):
    chooser = visit(f"notebooks/{name}.html").locator(".chooser").first
    before = chooser.locator(".frame:visible").inner_text()
    control = chooser.locator("input, select")
    control.press("ArrowDown" if chooser.locator("select").count() else "ArrowRight")
    assert chooser.locator(".frame:visible").inner_text() != before

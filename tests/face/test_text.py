"""Users' text stays text: in a terminal, on a page and in a spreadsheet."""

import csv
from html.parser import HTMLParser
from pathlib import Path

import pytest

import mdlframe
from tests.face.conftest import write_rows

MARKUP = ["[bold]tea", "[/red]", "<b>jam</b>", "=1+1", "@sum", "-2+3", ":smile:", "\x1b[31mred"]


@pytest.fixture
def marked_up(run, tmp_path):
    rows = [MARKUP[:3], MARKUP[3:6], MARKUP[6:]] * 8
    write_rows(tmp_path / "[red]<i>.csv", rows)
    write_rows(tmp_path / "labels.txt", [["=cmd()"], ["[/x]<script>"], ["+1\x07"]] * 8)
    return "[red]<i>.csv", "--layout", "basket", "--label-file", "labels.txt"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("command", ["inspect", "components", "compare", "compress", "mine"])
def test_the_terminal_shows_markup_as_it_is(run, marked_up, command):
    status, out, err = run(command, *marked_up)
    assert status == 0, err
    assert all(item in out for item in MARKUP[:-1])
    assert "[31mred" in out
    assert not {"\x1b", "\x07"} & set(out + err)


def test_assign_and_explain_show_markup_as_it_is(run, marked_up):
    run("compare", *marked_up, "-o", "out")
    for out in (
        run("assign", "out", marked_up[0]).out,
        run("explain", "out", marked_up[0], "--row", 1).out,
    ):
        assert "[/x]<script>" in out
        assert "[bold]tea" in out or "=1+1" in out
        assert not {"\x1b", "\x07"} & set(out)


@pytest.mark.parametrize("command", ["components", "compare"])
def test_pages_and_spreadsheets_hold_only_text(run, marked_up, command):
    run(command, *marked_up, "-o", "out")
    run("assign", "out", *marked_up, "-o", "out")
    html = Path("out/report.html").read_text(encoding="utf-8")
    page = Page(html)
    assert "<b>jam</b>" in page.text
    assert "<b>jam" not in html
    assert "script" not in page.tags
    assert "\x1b" not in html
    for name in ("rows", "patterns", "assigned"):
        with open(f"out/{name}.csv", encoding="utf-8", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]
        assert any(cell.startswith("'") for cell in cells)


def test_the_notebook_display_holds_only_text():
    html = mdlframe.find_components([MARKUP[:3], MARKUP[3:6]] * 9)._repr_html_()
    assert "<b>jam</b>" in Page(html).text

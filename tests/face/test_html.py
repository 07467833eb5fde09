import hashlib
import shutil

import numpy as np
import pytest

import mdlframe
from mdlframe.report.maps import Map
from tests.face import browser as driving
from tests.face.conftest import animal_rows, blocks, write_rows

# With every section open: the overflow, the smallest letters, and labels that their picture cuts.
LAYOUT = """
document.querySelectorAll("details").forEach(details => details.open = true);
const labels = [...document.querySelectorAll("svg text")];
const scale = label => label.ownerSVGElement.getScreenCTM().a;
const size = element => parseFloat(getComputedStyle(element).fontSize);
const cut = label => {
  const own = label.getBoundingClientRect(), frame = label.ownerSVGElement.getBoundingClientRect();
  return own.left < frame.left - 1 || own.right > frame.right + 1;
};
return {
  overflow: document.documentElement.scrollWidth - innerWidth,
  smallest: Math.min(...labels.map(label => size(label) * scale(label))),
  cut: labels.filter(cut).map(label => label.textContent),
  cards: document.querySelectorAll(".card").length,
  dead: [...document.links].filter(link => !document.querySelector(link.hash)).length,
};
"""


@pytest.fixture(scope="module")
def browser():
    programs = shutil.which("chromium") or shutil.which("chrome"), shutil.which("chromedriver")
    if not all(programs):
        pytest.skip("chromium and chromedriver are not on the PATH")
    with driving.started(*programs) as started:
        yield started


@pytest.fixture(scope="module", params=[1, 5, 200])
def page(request, tmp_path_factory):
    k, folder = request.param, tmp_path_factory.mktemp("page")
    if k == 200:
        mdlframe.compare(*blocks(k, rows=4), jobs=1).write(folder)
    else:
        path = write_rows(folder / "animals.csv", animal_rows())
        reading = mdlframe.read(path, label="kind", aside=("lat", "lon"))
        mdlframe.find_components(reading, k, jobs=1).write(folder, map=("lat", "lon"))
    return k, folder / "report.html"


@pytest.mark.parametrize("width", [360, 1280])
def test_the_page_is_quiet_offline_and_readable(browser, page, width):
    k, path = page
    browser.open(path, width)
    layout = browser.evaluate(LAYOUT)
    assert browser.console() == []
    assert [url for url in browser.requests() if not url.startswith("data:")] == [path.as_uri()]
    assert layout["overflow"] <= 0
    assert layout["smallest"] >= 9
    assert (layout["cut"], layout["cards"], layout["dead"]) == ([], k, 0)


def test_the_page_has_every_part(run, tmp_path):
    path = write_rows(tmp_path / "animals.csv", animal_rows())
    run("components", path, "--label", "kind", "--map", "lat,lon", "--seed", 7, "-o", "out")
    html = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    for words in (
        *("Size against k", "Merge tree", "Patterns by component", "Dissimilarity", "on a map"),
        *("Typical rows", "Borderline rows", "Oddest rows", "Code table", "known classes"),
        *(hashlib.sha256(path.read_bytes()).hexdigest(), mdlframe.__version__, ">7</td>"),
    ):
        assert words in html
    assert "lat=" not in html


def test_a_map_leaves_out_rows_without_a_position_and_crosses_the_date_line():
    latitudes, longitudes = np.array([-17, -18, np.nan]), np.array([179, -179, 0])
    drawn = Map(latitudes, longitudes, np.array([0, 1, 1]))
    assert drawn.unplaced == 1
    assert "179°E" in drawn.whole()
    assert ">0°E" not in drawn.whole()

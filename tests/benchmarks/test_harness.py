import os
import sys
from xml.etree import ElementTree

import pytest

from benchmarks import harness, page
from benchmarks.harness import Section


def section(title, ratio):
    return Section(title, "How.", ("Data", "Bits", "Seconds"), [("a", 12345, 0.5)], {title: ratio})


def test_a_section_replaces_only_its_own_block(tmp_path):
    path = tmp_path / "performance.md"
    path.write_text("# Title\n")
    page.write(tmp_path, "first", section("Old", 2.0))
    page.write(tmp_path, "second", section("A & B", 0.5))
    second = path.read_text().partition("<!-- end first -->")[2]
    page.write(tmp_path, "first", section("New", 8.0))
    text = path.read_text()
    assert text.startswith("# Title\n")
    assert text.endswith(second)
    assert "Old" not in text
    assert text.count("| a | 12,345 | 0.500 |") == 2
    labels = {node.text for node in ElementTree.parse(tmp_path / page.CHART).iter()}
    assert {"New", "8.0×", "A & B", "0.5×"} <= labels


def process_id():
    return os.getpid


def test_work_is_measured_in_another_process(monkeypatch):
    monkeypatch.setattr(os, "environ", os.environ.copy())
    assert harness.measure(process_id).result != os.getpid()


def test_a_command_gives_its_output_or_its_error():
    assert harness.measure_command([sys.executable, "-c", "print(7)"], repeats=1).result == "7\n"
    with pytest.raises(RuntimeError, match="no luck"):
        harness.measure_command([sys.executable, "-c", "exit('no luck')"])

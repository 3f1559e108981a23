"""The pages' examples run, in a folder that holds the files that they name."""

import re
import shlex
from pathlib import Path

import pytest
from PIL import Image

import hogface as hf
from hogface import course
from hogface.course.datasets import practice

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture
def folder(tmp_path, monkeypatch, command):
    (tmp_path / "photos").mkdir(), (tmp_path / "no data").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOGFACE_DATA", str(tmp_path / "no data"))
    scenes = [hf.Scene(f"photos/{s.name}", s.image, s.boxes) for s in practice.scenes("test")[:8]]
    for scene in scenes:
        Image.fromarray(scene.image).save(scene.name)
    Image.fromarray(course.collage().image).save("class.jpg")
    hf.write_labels(scenes, "labels.csv")
    command("hogface detect photos --all --format csv > found.csv")


@pytest.fixture
def command(cli):
    def run(line):
        line, _, output = line.partition(" > ")
        result = cli(*shlex.split(line, comments=True)[1:])
        assert result.status == 0, f"{line}: {result.err}"
        if output:
            Path(output).write_text(result.out, "utf-8")

    return run


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "python")], ids=lambda p: p.name)
def test_python_examples_run(page, folder):
    names = {"hogface": hf}
    for block in blocks(page, "python"):
        exec(block, names)


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda p: p.name)
def test_command_examples_run(page, folder, command):
    for line in "".join(blocks(page, "sh")).splitlines():
        command(line)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def table_in(page, part):
    text = re.search(rf"<!-- {part} -->\n(.*?)<!-- end -->", page.read_text("utf-8"), re.S)[1]
    lines = [line.strip("|").split("|") for line in text.splitlines() if line.startswith("|")]
    header, _, *rows = [[cell.strip() for cell in line] for line in lines]
    return [dict(zip(header, row, strict=True)) for row in rows]


def test_the_readmes_figures_are_the_benchmarks():
    shown = {row.pop("detector"): row for row in table_in(ROOT / "README.md", "headline")}
    measured = {}
    for row in table_in(ROOT / "docs/benchmarks.md", "race"):
        ap, speed = float(row["AP"]), float(row["× YuNet's speed"])
        measured.setdefault(row["detector"], {})[row["set"]] = f"{ap:.1f} ({speed:.1f}×)"
    assert shown == measured and "YuNet" in shown


@pytest.mark.real_data
@pytest.mark.parametrize("name", ["linear", "default", "accurate"])
def test_the_benchmarks_are_those_of_the_shipped_models(name):
    rows = table_in(ROOT / "docs/benchmarks.md", "race")
    listed = {row["set"]: float(row["AP"]) for row in rows if row["detector"] == f"hogface {name}"}
    for title, scenes in ("CMU+MIT", "test"), ("FDDB", "validation"):
        assert hf.measure(name, scenes).evaluation.ap == pytest.approx(listed[title], abs=0.15)

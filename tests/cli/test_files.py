"""Paths as people give them, and files when the disk is full or the process is killed."""

import errno
import importlib
import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
from label_files import write

import hogface as hf
from hogface._support import files
from hogface.cli.messages import plain_messages

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

TRUTH = "image,x0,y0,x1,y1\na.png,60,40,180,170\n"


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def test_a_tilde_is_the_home_folder(cli, photo, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(Path("home").absolute()))
    photo.save(write("home/in/a.png", ""))
    hf.save(hf.load("linear"), "~/m.npz")
    hf.write_labels(hf.Scene("a.png", "~/in/a.png", [60, 40, 180, 170]), "~/t.csv")
    assert hf.read_labels("~/t.csv", pictures="~/in")[0].image.shape == (200, 240)
    assert hf.read_image("~/in/a.png").shape == (200, 240)
    cli("detect", "~/in", "--model=~/m.npz", "--draw=~/out", "--output=~/found.csv")
    scored = cli("evaluate", "~/found.csv", "--truth=~/t.csv", "--curve=~/curve.svg")
    assert scored.out.startswith("AP 100.00")
    assert os.listdir() == ["home"]  # noqa: PTH208
    assert Path("home/out/a.hogface.jpg").exists() and Path("home/curve.svg").exists()


def test_output_replaces_only_earlier_results(cli, photo):
    photo.save("a.png")
    for name, style in {"o.json": "json", "o.CSV": "csv", "o.txt": "table"}.items():
        for _ in range(2):
            assert cli("detect", "a.png", "--output", name).out == ""
            assert Path(name).read_text() == cli("detect", "a.png", "--format", style).out
    write("labels.csv", TRUTH)
    before = everything()
    for name in ("labels.csv", "a.png", "."):
        assert "is not replaced" in cli("detect", "a.png", "--output", name).err
    assert everything() == before


def test_an_interrupted_run_leaves_the_old_output(cli, photo, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    photo.save("a.png")
    cli("detect", "a.png", "--output", "found.csv")
    before = everything()
    monkeypatch.setattr("hogface.detection.batch.grey_pixels", interrupt)
    assert cli("detect", "a.png", "--output", "found.csv").status == 130
    assert everything() == before


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("detect a.png --draw out", str(Path("out/a.hogface.jpg"))),
        ("detect a.png --output found.csv", "found.csv"),
        ("evaluate t.csv --truth t.csv --curve curve.svg", "curve.svg"),
    ],
)
def test_a_full_disk_leaves_nothing_and_names_the_users_path(
    cli, photo, monkeypatch, command, named
):
    def fill(source, target):
        target.write(source.read(10))
        raise OSError(errno.ENOSPC, "No space left on device")

    photo.save("a.png"), write("t.csv", TRUTH)
    before = everything()
    monkeypatch.setattr(files.shutil, "copyfileobj", fill)
    result = cli(*command.split())
    assert result.status == 1 and f"{named}: No space left on device" in result.err
    assert everything() == before


def test_a_killed_process_leaves_nothing():
    script = (
        "import os; from hogface._support.files import write_atomically\n"
        "with write_atomically('a') as file: file.write(b'half'); file.flush(); os._exit(9)"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 9
    assert everything() == {}


def test_a_damaged_or_full_cache_of_compiled_code_stops_nothing(monkeypatch):
    def compiled_anew():
        sys.modules.pop("doubling", None)
        double = importlib.import_module("doubling").double
        assert double(2) == 4
        return not double.stats.cache_hits

    source = "from hogface._support.compiling import kernel\n@kernel\ndef double(x): return 2 * x"
    write("doubling.py", source)
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr("numba.config.CACHE_DIR", "")
    assert [compiled_anew(), compiled_anew()] == [True, False]
    for suffix in ("nbi", "nbc"):
        next(Path().rglob(f"*.{suffix}")).write_bytes(b"")
        assert [compiled_anew(), compiled_anew()] == [True, False]

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    write("doubling.py", source + " + 0")
    monkeypatch.setattr("numba.core.caching.IndexDataCacheFile._save_data", full)
    assert [compiled_anew(), compiled_anew()] == [True, True]


@pytest.mark.parametrize(("page", "shown"), [("cp437", "36x36 é \\u56fe"), ("utf-8", "36×36 é 图")])
def test_output_survives_any_code_page(monkeypatch, page, shown):
    stream = io.TextIOWrapper(io.BytesIO(), page)
    monkeypatch.setattr(sys, "stdout", stream)
    with plain_messages():
        print("36×36 é 图", end="", flush=True)
    assert stream.buffer.getvalue().decode(page) == shown

"""Tests that need the real data are collected only where it is, and others can do without."""

import sys
from types import SimpleNamespace

import pytest
from PIL import Image
from skimage import data

from hogface._support.compiling import COMPILING
from hogface.cli import main
from hogface.course.datasets.catalogue import SETS, is_present


def pytest_configure(config):
    config.addinivalue_line("markers", "real_data: needs every real data set")


def pytest_collection_modifyitems(config, items):
    if not all(map(is_present, SETS)):
        left_out = [item for item in items if item.get_closest_marker("real_data")]
        config.hook.pytest_deselected(items=left_out)
        items[:] = [item for item in items if item not in left_out]


@pytest.fixture
def practice_data_and_an_empty_cache(tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    monkeypatch.setenv("HOGFACE_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("HOGFACE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def photo():
    """A colour photo, 240 px wide and 200 high, with one face at about (60, 40, 180, 170)."""
    return Image.fromarray(data.astronaut()[10:210, 105:345])


@pytest.fixture
def cli(monkeypatch, capsys):
    """Run the command in this process, and return its `status`, `out` and `err`.

    Which test is the first to compile is chance, so those `notices` are counted apart.
    """

    # nbval imports this, and progress bars then take the process for a notebook.
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["hogface", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        (out, err), code = capsys.readouterr(), stop.value.code
        if isinstance(code, str):
            code, err = 1, f"{err}{code}\n"
        notices, err = err.count(COMPILING), err.replace(f"{COMPILING}\n", "")
        return SimpleNamespace(status=code or 0, out=out, err=err, notices=notices)

    return run

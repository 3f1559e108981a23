"""Install the package away from the checkout, and try ``run``, ``lab`` and ``detect`` there.

python tools/check_install.py                    a wheel built from this checkout
python tools/check_install.py git+file:///PATH   or anything else that pip can install
"""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
import venv
import zipfile
from pathlib import Path

from lab_server import serving_lab

ROOT = Path(__file__).resolve().parents[1]
CHAPTER = "00_start_here"


def output_of(*command: str | Path, folder: Path) -> str:
    return subprocess.check_output(command, cwd=folder, text=True, stdin=subprocess.DEVNULL)


def check(requirement: str | None, scratch: Path) -> None:
    work, no_data = scratch / "a reader's folder", scratch / "data"
    work.mkdir()
    no_data.mkdir()
    os.environ.update(HOGFACE_DATA=str(no_data), HOGFACE_CACHE=str(scratch / "cache"))
    if requirement is None:
        output_of(sys.executable, "-m", "build", "--outdir", scratch, folder=ROOT)
        requirement = str(next(scratch.glob("*.whl")))
        with zipfile.ZipFile(requirement) as wheel:
            names = wheel.namelist()
        assert "hogface/project/student.py" in names, "the wheel lacks the project"
        assert not [name for name in names if "teachers" in name], "the wheel holds the answers"
    venv.create(scratch / "venv", with_pip=True)
    programs = scratch / "venv" / ("Scripts" if os.name == "nt" else "bin")
    python, hogface = programs / "python", programs / "hogface"
    output_of(python, "-m", "pip", "install", "--quiet", "--no-compile", requirement, folder=work)

    output_of(hogface, "run", CHAPTER, folder=work)
    page = (work / "book" / f"{CHAPTER}.html").read_text(encoding="utf-8")
    assert "ran in" in page and "data:image/" in page, "the chapter drew nothing"
    print("run: works")

    output_of(hogface, "lab", "--no-solutions", scratch / "handout", folder=work)
    assert {path.name for path in (scratch / "handout").iterdir()} == {"docs", "notebooks"}
    handed = [path.read_text("utf-8") for path in scratch.glob("handout/notebooks/*.ipynb")]
    assert handed and "<summary>Solution" not in "".join(handed), "the handout holds solutions"
    print("lab --no-solutions: works")

    with serving_lab([str(hogface)], work) as (address, token):
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{address}api/contents/notebooks?token={token}") as reply:
            served = {entry["name"] for entry in json.load(reply)["content"]}
    assert f"{CHAPTER}.ipynb" in served, f"JupyterLab serves only {served}"
    print("lab: works")

    where = "import skimage.data; print(skimage.data.__path__[0])"
    astronaut = Path(output_of(python, "-c", where, folder=work).strip(), "astronaut.png")
    rows = output_of(hogface, "detect", astronaut, "--format", "csv", folder=work).splitlines()
    boxes = [[float(value) for value in row.split(",")[-5:-1]] for row in rows[1:]]
    assert any(x0 < 225 < x1 and y0 < 120 < y1 for x0, y0, x1, y1 in boxes), f"no face in {rows}"
    print("detect: works")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        check(sys.argv[1] if len(sys.argv) > 1 else None, Path(folder))

"""Install hogface into .venv beside this file, if need be, and run it.

    python start.py lab                 open the workbook in JupyterLab
    python start.py run                 run it into an HTML book
    python start.py COMMAND ...         any other hogface command (try --help)
    python start.py test [ARGUMENTS]    run the tests with pytest, notebooks included

This needs Python 3.11 or later, and nothing else.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "installed-from.txt"


def install() -> None:
    """Make the environment, unless it was made in this place from this pyproject.toml."""
    wanted = os.fsencode(ROOT) + b"\n" + (ROOT / "pyproject.toml").read_bytes()
    if PYTHON.exists() and STAMP.exists() and STAMP.read_bytes() == wanted:
        return
    print(f"Installing into {VENV}. This takes a few minutes, once.", file=sys.stderr)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip.append("--prefer-binary")  # an older wheel, sooner than a silent hour of compiling
    for command in ([sys.executable, "-m", "venv", VENV], [*pip, "--editable", ".[test]"]):
        if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
            sys.exit("The installation failed: see above, and docs/installing.md.")
    STAMP.write_bytes(wanted)


def hand_over(*arguments: str, folder: Path) -> int:
    """Run a module in the environment, and leave Ctrl-C to it."""
    child = subprocess.Popen([PYTHON, "-m", *arguments], cwd=folder)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: child.terminate())
    return child.wait()


def main() -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"hogface needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    install()
    if sys.argv[1] == "test":
        # Two files at once. A notebook's cells share a kernel, so no file is split.
        workers = "--numprocesses=logical", "--maxprocesses=2", "--dist=loadfile"
        return hand_over("pytest", *workers, *sys.argv[2:], folder=ROOT)
    return hand_over("hogface", *sys.argv[1:], folder=Path.cwd())


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)

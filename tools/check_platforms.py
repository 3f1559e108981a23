"""Check, with uv and without installing anything, what pip would install on other computers.

On each platform the newest allowed versions must have wheels, since pip compiles a newer source
sooner than take an older wheel. In Google Colab they must fit the packages that are there.
"""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

#: uv's name for each platform, and the versions of Python there.
PLATFORMS = {
    "x86_64-manylinux_2_28": ("3.11", "3.14"),
    "aarch64-manylinux_2_28": ("3.11", "3.14"),
    "x86_64-pc-windows-msvc": ("3.11", "3.14"),
    "aarch64-apple-darwin": ("3.11", "3.14"),
    "x86_64-apple-darwin": ("3.11", "3.13"),  # numba left Intel Macs before Python 3.14
}
OLDEST_MACOS = "12.0"

#: Colab's Python, and its versions of what we depend on, or depend on most tightly through
#: JupyterLab. Its full list is pip-freeze.txt in the repository googlecolab/backend-info.
COLAB_PYTHON = "3.13"
COLAB = """
    beautifulsoup4==4.13.5 ipykernel==6.17.1 ipython==7.34.0 ipywidgets==7.7.1 jinja2==3.1.6
    joblib==1.6.0 jupyter-client==7.4.9 jupyter-core==5.9.1 jupyter-server==2.20.0
    lazy-loader==0.6 markupsafe==3.0.4 matplotlib==3.10.0 nbclient==0.10.4 nbconvert==7.17.2
    nbformat==5.11.1 numba==0.61.2 numpy==2.1.3 opencv-python-headless==5.0.0.93 pandas==2.2.3
    pillow==11.3.0 psutil==5.9.5 pygments==2.21.0 pyyaml==6.0.3 requests==2.32.4
    scikit-image==0.25.2 scikit-learn==1.6.1 scipy==1.16.3 threadpoolctl==3.7.0 tornado==6.6
    tqdm==4.67.3 traitlets==5.7.1 typer==0.27.3
"""

#: What pip adds there by our own wish, and so takes at its newest.
NEW_TO_COLAB = ("jupyterlab", "latex2mathml", "pillow-heif")


def resolve(platform: str, python: str, *options: str, pins: str = "") -> set[str]:
    """Each ``name==version`` that the package and its tests need."""
    command = [
        *(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--extra=test"),
        *("--quiet", "--no-header", "--no-annotate", "--constraints=-"),
        *(f"--python-platform={platform}", f"--python-version={python}", *options),
    ]
    settings = os.environ | {"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS}
    lines = "\n".join(pins.split())
    return set(
        subprocess.check_output(command, input=lines, text=True, cwd=ROOT, env=settings).split()
    )


def faults() -> Iterator[str]:
    for platform, pythons in PLATFORMS.items():
        for python in pythons:
            sources = resolve(platform, python) - resolve(platform, python, "--only-binary=:all:")
            if sources:
                yield f"{platform}, Python {python}: no wheels for {', '.join(sorted(sources))}"
    linux = "x86_64-manylinux_2_28", COLAB_PYTHON
    for newest in resolve(*linux) - resolve(*linux, pins=COLAB):
        if newest.partition("==")[0] in NEW_TO_COLAB:
            yield f"Colab: {newest} would replace a package that is there"


if __name__ == "__main__":
    if found := "\n".join(faults()):
        sys.exit(found)
    print(f"wheels alone serve {len(PLATFORMS)} platforms, and Colab keeps its packages")

"""The top level is what docs/python.md documents, and each name's example runs."""

import doctest
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import hogface as hf
from hogface import course

PAGE = (Path(__file__).parents[1] / "docs/python.md").read_text("utf-8")


@pytest.fixture
def names(practice_data_and_an_empty_cache, in_an_empty_folder, photo):
    """What an example may take for granted: a picture with one face, and a few labelled scenes."""
    photo.save("face.jpg")
    scenes = [hf.Scene(s.name, s.image, s.boxes) for s in hf.load_scenes("test")[:4]]
    rows = ["image,x0,y0,x1,y1,score"]
    for scene in scenes:
        Image.fromarray(scene.image).save(scene.name)
        rows += [",".join(map(str, [scene.name, *box, 1])) for box in scene.boxes]
    Path("found.csv").write_text("\n".join(rows))
    hf.write_labels(scenes, "labels.csv")
    return {
        "hf": hf,
        "np": np,
        "course": course,
        "image": hf.read_image("face.jpg"),
        "scenes": scenes,
    }


def test_the_page_has_every_name_and_no_other():
    prose = re.sub(r"```.*?```", "", PAGE, flags=re.S)
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"`(.+?)`", prose))))
    assert set(hf.__all__) <= quoted
    first_cells = " ".join(re.findall(r"^\| (`.*?) \|", prose, re.M))
    shown = re.findall(r"`(\w+)\(", first_cells) + re.findall(r"\bhf\.(\w+)", PAGE)
    assert set(shown) <= set(hf.__all__)


@pytest.mark.parametrize("name", hf.__all__)
def test_the_example_runs(name, names):
    test = doctest.DocTestParser().get_doctest(getattr(hf, name).__doc__, names, name, None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test)
    assert tried and not failed

"""Every exercise's solution passes its check, and a plausible wrong answer does not.

An exercise is a code cell tagged ``exercise`` that ends in ``course.check("name", …)``, then a
markdown cell tagged ``solution`` whose first python block replaces the rest of that cell. Both may
use `np`, `hf` and what they define themselves. A chapter's wrong answers are in
``wrong_answers/NN.toml``: for each name, the `answer` and some words that the check `says`.
"""

import re
import tomllib
from itertools import pairwise
from pathlib import Path

import nbformat
import numpy as np
import pytest

import hogface as hf
from hogface import course
from hogface.course.exercises.checking import CHECKS, verdict

HERE = Path(__file__).parent
NOTEBOOKS = sorted((HERE.parents[2] / "notebooks").glob("*.ipynb"))


def exercises(path):
    cells = nbformat.read(path, 4).cells
    for cell, after in pairwise(cells):
        if "exercise" in cell.metadata.get("tags", []):
            assert "solution" in after.metadata.get("tags", []), f"{path.name}: {cell.source}"
            blank, call = cell.source.rsplit("course.check(", 1)
            solution = re.search(r"```python\n(.*?)```", after.source, re.DOTALL)[1]
            yield re.search(r'"(\w+)"', call)[1], (path.name[:2], blank, solution, call)


EXERCISES = {name: parts for path in NOTEBOOKS for name, parts in exercises(path)}


def outcome(*sources, call):
    names = {"np": np, "hf": hf, "course": course, "verdict": verdict}
    for source in sources:
        exec(source, names)
    return eval(f"verdict({call}", names)


@pytest.mark.parametrize("name", EXERCISES)
def test_exercise(name):
    chapter, blank, solution, call = EXERCISES[name]
    wrong = tomllib.loads((HERE / "wrong_answers" / f"{chapter}.toml").read_text("utf-8"))[name]
    assert outcome(blank, call=call)[0] == "unanswered"
    assert outcome(blank, solution, call=call) == ("right", "✓ Right.")
    result, sentence = outcome(blank, wrong["answer"], call=call)
    assert result == "wrong"
    assert wrong["says"] in sentence


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_chapter_has_two_or_three_exercises(path):
    assert len(list(exercises(path))) in (2, 3)


def test_every_check_belongs_to_an_exercise():
    assert sorted(CHECKS) == sorted(EXERCISES)

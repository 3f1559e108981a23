"""Every exercise's check accepts right answers, and says what is wrong with wrong ones.

An exercise is a code cell tagged ``exercise`` that ends in ``course.check("name", …)``, then a
markdown cell tagged ``solution`` whose first python block is run after the rest of that cell. Both
may use `np`, `hf`, `course` and what they define themselves.

A chapter's other answers are in ``answers/NN.toml``, as ``[[name.right]]`` and ``[[name.wrong]]``.
Each is a whole `answer`, or ``edit = [old, new, …]``: pairs of replacements in the solution. A
wrong one has words that the check `says`, and may have words that it must `never` say.
A "predict, run, explain" exercise needs no entry: each of its choices is tried.
"""

import functools
import linecache
import re
import tomllib
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import nbformat
import numpy as np
import pytest

import hogface as hf
from hogface import course
from hogface.course.exercises.checking import CHECKS, CHOICES, verdict

HERE = Path(__file__).parent
NOTEBOOKS = sorted((HERE.parents[2] / "notebooks").glob("*.ipynb"))


class Exercise(NamedTuple):
    blank: str
    solution: str
    call: str

    def arguments(self, answer=""):
        """What the cell passes to the check, once `answer` has been run as a notebook runs it."""
        names = {"__name__": "__main__", "np": np, "hf": hf, "course": course}
        for file, source in ("blank", self.blank), ("answer", answer):
            linecache.cache[file] = len(source), None, source.splitlines(keepends=True), file
            exec(compile(source, file, "exec"), names)
        return eval(f"(lambda *arguments: arguments)({self.call}", names)

    def source(self, entry):
        source, edits = entry.get("answer", self.solution), entry.get("edit", [])
        for old, new in zip(edits[::2], edits[1::2], strict=True):
            assert old in source
            source = source.replace(old, new)
        return source


def exercises(path):
    cells = nbformat.read(path, 4).cells
    for cell, after in pairwise(cells):
        if "exercise" in cell.metadata.get("tags", []):
            assert "solution" in after.metadata.get("tags", []), f"{path.name}: {cell.source}"
            blank, call = cell.source.rsplit("course.check(", 1)
            solution = re.search(r"```python\n(.*?)```", after.source, re.DOTALL)[1]
            yield re.search(r'"(\w+)"', call)[1], Exercise(blank, solution, call)


EXERCISES = {name: exercise for path in NOTEBOOKS for name, exercise in exercises(path)}
WRITTEN = [name for name in EXERCISES if name not in CHOICES]
ANSWERS = {
    name: entries
    for path in sorted((HERE / "answers").glob("*.toml"))
    for name, entries in tomllib.loads(path.read_text("utf-8")).items()
}


def answers(kind):
    return [
        pytest.param(name, entry, id=f"{name}-{number}")
        for name, entries in ANSWERS.items()
        for number, entry in enumerate(entries.get(kind, []), 1)
    ]


def verdict_on(name, entry):
    return verdict(*EXERCISES[name].arguments(EXERCISES[name].source(entry)))


@pytest.mark.parametrize("name", EXERCISES)
def test_the_blank_is_unanswered(name):
    assert verdict(*EXERCISES[name].arguments())[0] == "unanswered"


@pytest.mark.parametrize(("name", "entry"), [(name, {}) for name in WRITTEN] + answers("right"))
def test_right_answer(name, entry):
    assert verdict_on(name, entry) == ("right", "✓ Right.")


@pytest.mark.parametrize(("name", "entry"), answers("wrong"))
def test_wrong_answer(name, entry):
    outcome, sentence = verdict_on(name, entry)
    assert outcome == "wrong"
    assert entry["says"] in sentence
    assert "never" not in entry or entry["never"] not in sentence


@pytest.mark.parametrize("name", WRITTEN)
def test_several_answers_are_tried(name):
    assert len(ANSWERS[name].get("right", [])) >= 1
    assert len(ANSWERS[name]["wrong"]) >= 2


@pytest.mark.parametrize("name", [name for name in EXERCISES if name in CHOICES])
def test_one_prediction_comes_true(name):
    _, solution, experiment, explanation = EXERCISES[name].arguments(EXERCISES[name].solution)
    once = functools.cache(experiment)
    true = [one for one in CHOICES[name] if verdict(name, one, once, explanation)[0] == "right"]
    assert len(true) == 1
    assert solution in CHOICES[name]
    assert course.using_practice() or true == [solution]


@pytest.mark.parametrize(
    "path", [path for path in NOTEBOOKS if "appendix" not in path.name], ids=lambda path: path.stem
)
def test_chapter_has_two_to_four_exercises(path):
    assert 2 <= len(list(exercises(path))) <= 4


def test_every_check_belongs_to_an_exercise():
    assert sorted(CHECKS) == sorted(EXERCISES)

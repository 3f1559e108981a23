"""What every check has in common."""

import sys

import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell

import hogface as hf
from hogface.course.exercises import checking
from hogface.course.exercises.checking import attempt, match, shown, verdict


@pytest.fixture(autouse=True)
def two_exercises(monkeypatch):
    monkeypatch.setattr(checking, "CHECKS", {})
    monkeypatch.setattr(checking, "CHOICES", {})

    @checking.exercise
    def double(answer):
        given = attempt(answer, [1, 3], without=[hf.iou])
        match(given, [2, 6], f"You give {shown(given)}.", {"That is the square.": [1, 9]})

    @checking.prediction("up", "down")
    def moves(change):
        return "up" if change > 0 else "down", f"It moved by {change}."


@pytest.mark.parametrize("answer", [lambda x: 2 * x, lambda x: [2 * one for one in x]])
def test_an_answer_gets_arrays_and_may_return_a_list(answer):
    assert verdict("double", answer) == ("right", "✓ Right.")


def test_an_answer_cannot_change_the_checks_own_array():
    mine = np.ones(2)
    assert list(attempt(lambda x: np.add(x, 1, out=x), mine)) == [2, 2]
    assert list(mine) == [1, 1]


def test_a_hint_goes_only_to_the_slip_that_it_names():
    assert verdict("double", lambda x: x**2)[1].endswith("You give [1, 9]. That is the square.")
    assert verdict("double", lambda x: x / 3)[1].endswith("You give [0.3333, 1].")
    assert verdict("double", lambda x: "six")[1].endswith("You give 'six'.")


@pytest.mark.parametrize("answer", [..., {"a": 1, "b": ...}, lambda x: ..., lambda x: (..., ...)])
def test_dots_are_no_answer(answer):
    assert verdict("double", answer)[0] == "unanswered"


def test_a_missing_return_is_named():
    outcome, sentence = verdict("double", lambda x: None)
    assert outcome == "wrong"
    assert "`return`" in sentence


def test_a_crash_shows_the_readers_line():
    cell = "import numpy as np\ndef double(x):\n    y = np.stack([x, x[:1]])\n    return y\n"
    names = {"__name__": "__main__"}
    exec(compile(cell, InteractiveShell.compiler_class.default_value().cache(cell), "exec"), names)
    outcome, sentence = verdict("double", names["double"])
    assert outcome == "wrong"
    assert "Line 3 of your cell, `y = np.stack([x, x[:1]])`, raised ValueError" in sentence


def test_calling_the_helper_is_not_writing_it():
    profiler, alias, box = sys.getprofile(), hf.iou, [0, 0, 1, 1]
    outcome, sentence = verdict("double", lambda x: 2 * x * alias(box, box).item())
    assert outcome == "wrong"
    assert "the package's `iou`" in sentence
    assert sys.getprofile() is profiler


def test_nothing_runs_before_there_is_a_prediction():
    runs = []
    assert verdict("moves", ..., lambda: runs.append(1), ...)[0] == "unanswered"
    assert "'up', 'down'" in verdict("moves", "sideways", lambda: runs.append(1), ...)[1]
    assert not runs


@pytest.mark.parametrize(
    ("predicted", "explanation", "outcome"),
    [("down", "Why.", "wrong"), ("up", ..., "unanswered"), ("Up", "Why.", "right")],
)
def test_a_prediction_is_judged_by_the_run(predicted, explanation, outcome):
    result, sentence = verdict("moves", predicted, lambda: 3, explanation)
    assert result == outcome
    assert "It moved by 3." in sentence

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hogface as hf
from hogface import course
from hogface.course import findings
from hogface.course.experiments.uncertainty import Estimate


def difference(low, high):
    return Estimate((low + high) / 2, low, high, (low,), is_difference=True)


@pytest.fixture
def notes(monkeypatch):
    shown = []
    monkeypatch.setattr(findings, "using_practice", lambda: False)
    monkeypatch.setattr(findings, "note", lambda text, tone="plain": shown.append(text))
    monkeypatch.delenv("HOGFACE_STRICT")
    return shown


@pytest.mark.parametrize(
    ("holds", "begins"),
    [(True, "✓"), (lambda: True, "✓"), (lambda: False, "✗"), (lambda: {}["MLP"], "Not checked")],
)
def test_a_finding_only_reports(notes, holds, begins):
    course.finding("It is so.", holds)
    assert notes[0].startswith(begins)


@pytest.mark.parametrize("holds", [False, lambda: False, lambda: [][0]])
def test_a_strict_run_stops_at_a_finding_that_is_false_or_unchecked(notes, holds, monkeypatch):
    monkeypatch.setenv("HOGFACE_STRICT", "1")
    with pytest.raises(AssertionError, match="It is so"):
        course.finding("It is so.", holds)


@settings(derandomize=True, deadline=None)
@given(st.integers(-3, 3), st.integers(0, 3))
def test_a_verdict_takes_a_side_only_if_the_whole_interval_does(low, width):
    sides = {(value > 0) - (value < 0) for value in range(low, low + width + 1)}
    right = "higher" if sides == {1} else "lower" if sides == {-1} else "not shown"
    assert course.verdict(difference(low, low + width)) == right


@pytest.mark.parametrize(
    ("reported", "ours", "word"),
    [
        ("higher", difference(0.1, 2), "confirmed"),
        ("higher", difference(-2, 0.1), "not shown"),
        ("higher", difference(-2, -0.1), "contradicted"),
        ("lower", difference(-2, -0.1), "confirmed"),
        (0.9, difference(1.4, 5), "ours is higher"),
        (0.9, difference(-1, 0.5), "ours is lower"),
        (0.0, difference(-1, 2), "compatible"),
        (None, difference(-9, -5), "lower"),
        (None, Estimate(49, 39, 60, (49,)), ""),
    ],
)
def test_a_claim_is_judged_by_its_interval(notes, reported, ours, word):
    assert course.claims({"it": (reported, ours)}).loc["it", "verdict"] == word


def test_a_misspelt_direction_is_refused(notes):
    with pytest.raises(hf.HogfaceError, match="better"):
        course.claims({"it": ("better", difference(1, 2))})


@pytest.mark.usefixtures("practice_data_and_an_empty_cache")
def test_practice_data_gets_no_verdict():
    assert list(course.claims({"it": (1.0, difference(1, 2))})) == ["ours [95% interval]"]
    assert "verdict" not in course.differences({"it": difference(1, 2)})


def test_a_table_shows_no_nan_and_cuts_no_text():
    shown = course.table({"AP": [1.5, None], "ours": ["long " * 20 + "end", ""], "x": 0})
    for text in repr(shown.drop(columns="x")), shown._repr_html_():
        assert "NaN" not in text
        assert "long end" in text

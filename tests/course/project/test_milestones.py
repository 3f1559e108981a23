import pytest
from students import DESIGNS, REFERENCE, SLIPS, STARTER, edited

from hogface.course.project.milestones import MILESTONES, check_milestone


def outcomes(project):
    return {name: check_milestone(name, project.attempt) for name in MILESTONES}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_is_named_at_its_milestone_and_not_before(slip, project_of):
    milestone, words, edits = SLIPS[slip]
    attempt = project_of(edited(*edits)).attempt
    for name in MILESTONES:
        status, message = check_milestone(name, attempt)
        if name == milestone:
            assert status == "wrong" and words in message, message
            break
        assert status == "right", message


@pytest.mark.parametrize("design", DESIGNS)
def test_any_right_design_passes(design, project_of):
    found = outcomes(project_of(DESIGNS[design]))
    if "def hard_negatives" not in DESIGNS[design]:
        assert found.pop("hard negatives").status == "unanswered"
    assert [message for status, message in found.values() if status != "right"] == []


def test_the_starter_has_not_started_and_scores_nothing(project_of):
    project = project_of(STARTER)
    assert {status for status, _ in outcomes(project).values()} == {"unanswered"}
    assert project.measure().ap < 2


def test_functions_imported_over_the_starters_count(project_of, tmp_path):
    (tmp_path / "mine.py").write_text(REFERENCE.replace("20_000", "1000"), "utf-8")
    found = outcomes(project_of(f"{STARTER}\nfrom mine import *\n"))
    assert {status for status, _ in found.values()} == {"right"}


@pytest.mark.parametrize(
    ("returned", "words"),
    [
        ("None", "`return` missing"),
        ("np.ones(5), np.ones((5, 4))", "boxes of shape (n, 4) and then scores"),
        ("np.ones((1, 4)), [np.nan]", "NaN"),
        ("[[1, 2, 3, 4], [1, 2]], [1, 2]", "differ in length"),
    ],
)
def test_a_broken_contract_is_explained(returned, words, project_of):
    project = project_of(f"{REFERENCE}\ndef detect(image, model):\n    return {returned}\n")
    assert words in check_milestone("one scale", project.attempt).message


@pytest.mark.parametrize("design", ["reference", "cell 4", "IoU 0.5 alone"])
def test_suppression_that_keeps_the_weakest_box_is_named(design, project_of):
    source = edited("np.argsort(-scores), []", "np.argsort(scores), []", source=DESIGNS[design])
    status, message = check_milestone("suppression", project_of(source).attempt)
    assert status == "wrong" and "smallest first" in message, message

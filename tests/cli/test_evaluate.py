"""``hogface evaluate``."""

from pathlib import Path

import pytest
from label_files import formats, picture, write
from PIL import Image

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

HEADER = "image,x0,y0,x1,y1,score\n"
HIT = "a.jpg,10,20,50,80"


@pytest.fixture
def score(cli):
    def run(rows, *options, truth="a.jpg 11 21 50 80\n"):
        found = write("found.csv", HEADER + rows)
        return cli("evaluate", found, "--truth", write("truth.txt", truth), *options)

    return run


@pytest.mark.parametrize("kind", formats())
def test_every_label_format_scores_the_same(cli, kind):
    picture("My Photo.jpg")
    found = write("found.csv", f"{HEADER}photos/My Photo.jpg,10,20,50,80,1")
    result = cli("evaluate", found, "--truth", write(*formats("My Photo")[kind]), "--iou", 0.999)
    assert (result.status, result.err) == (0, "")
    assert result.out.splitlines() == [
        "AP 100.00 at IoU 0.999",
        "Recall at 10 false positives 100.00",
        "Found 1 of 1",
        "False positives 0",
    ]


def test_the_truth_as_detections_scores_100(cli):
    truth = write(*formats()["csv"])
    assert cli("evaluate", truth, "--truth", truth).out.startswith("AP 100.00")


@pytest.mark.parametrize("listed", [True, False])
def test_a_detection_on_a_picture_with_no_boxes_is_false(score, listed):
    result = score(f"b.jpg,0,0,9,9,0.9\n{HIT},0.8", truth="a.jpg 11 21 50 80\n" + "b.jpg" * listed)
    assert result.out.startswith("AP 50.00")
    assert ("no label: 1, such as b.jpg" in result.err) != listed


def test_the_order_of_tied_rows_does_not_matter(score):
    rows = [f"{HIT},1\n", "a.jpg,100,0,140,40,1\n"]
    assert score("".join(rows)).out == score("".join(rows[::-1])).out


def test_no_detections_score_0(score):
    assert score("").out.startswith("AP 0.00")


def test_the_labelled_file_wins_over_another_of_its_name(score):
    picture("images/a.jpg")
    result = score(f"images/{HIT},1\nimages/old/{HIT},2")
    assert result.out.startswith("AP 50.00")


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("b.jpg,10,20,50,80,1", [], "names like 'b.jpg', and the labels like 'a.jpg'"),
        (f"x/{HIT},1\ny/{HIT},1", [], "a.jpg could be x/a.jpg or y/a.jpg"),
        (f"{HIT},high", [], "found.csv: line 2: score must be a number"),
        (HIT, [], "found.csv: line 2: score is missing"),
        ("a.jpg,50,20,10,80,1", [], "found.csv: line 2: the box's corners are swapped"),
        (f"{HIT},1", ["--iou", 30], "IoU"),
        (f"{HIT},1", ["--label", "cat"], "no box has the label 'cat'"),
        (f"{HIT},1", ["--pictures", "nowhere"], "nowhere: there is no such folder"),
        (f"{HIT},1", ["--curve", "curve.doc"], "must end in .png"),
    ],
)
def test_a_mistake_is_one_line(score, rows, options, message):
    result = score(rows, *options)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err


def test_the_curve_is_saved_and_replaces_nothing(score):
    assert score(f"{HIT},1", "--curve", "out/curve.png").status == 0
    with Image.open("out/curve.png") as curve:
        assert curve.format == "PNG"
    before = picture().read_bytes()
    assert "the file exists" in score(f"{HIT},1", "--curve", "a.jpg").err
    assert Path("a.jpg").read_bytes() == before

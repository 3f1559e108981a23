"""``hogface evaluate`` on files as people really have them: the clean result, or the cause."""

import json
import re
from pathlib import Path

import pytest
from label_files import boxes, coco, picture, voc, write
from PIL import Image

import hogface as hf
from hogface import course

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

ROWS = "a.jpg,10,20,50,80\nb.jpg,100,10,180,90\n"
SCORED = ROWS.replace("\n", ",4\n")
TRUTH, FOUND = f"image,x0,y0,x1,y1\n{ROWS}", f"image,x0,y0,x1,y1,score\n{SCORED}"
CLEAN = (
    "AP 100.00 at IoU 0.99\nRecall at 10 false positives 100.00\nFound 2 of 2\nFalse positives 0\n"
)


@pytest.fixture
def score(cli):
    def run(found=FOUND, truth=TRUTH, *options):
        files = write("found.csv", found), "--truth", write("truth.csv", truth)
        return cli("evaluate", *files, "--iou", 0.99, *options)

    return run


SLIPS = {
    "total": lambda text: f"{text}Total,110,30,230,170\n",
    "units": lambda text: text.replace("a.jpg", ",px,px,px,px\na.jpg"),
    "footnote": lambda text: f"{text}\nExported on Monday\n",
    "joined twice": lambda text: text + text,
    "joined with a byte-order mark": lambda text: f"\ufeff{text}\ufeff{text}",
    "appended with no header": lambda text: text + text.partition("\n")[2],
    "joined in halves": lambda text: text.replace("b.jpg", text.split()[0] + "\nb.jpg"),
    "case": lambda text: text.replace("a.jpg", "A.JPG"),
    "no extension": lambda text: text.replace(".jpg", ""),
    "UTF-16": lambda text: text.encode("utf-16"),
    "x1 to x2": lambda text: text.replace("x0,y0,x1,y1", "x1,y1,x2,y2"),
    "left to right": lambda text: text.replace("x0,y0,x1,y1", "Left,Top,Right,Bottom"),
    "width and height": lambda text: (
        text.replace("x0,y0,x1,y1", "x,y,width,height")
        .replace("50,80", "40,60")
        .replace("180,90", "80,80")
    ),
    "centres": lambda text: (
        text.replace("x0,y0,x1,y1", "x_center,y_center,w,h")
        .replace("10,20,50,80", "30,50,40,60")
        .replace("100,10,180,90", "140,50,80,80")
    ),
    "conf": lambda text: text.replace("score", "conf"),
    "three decimals": lambda text: re.sub(r"(,\d+)", r"\1.000", text).replace(",", ";"),
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_on_either_side_gives_the_clean_result(score, slip):
    assert score(SLIPS[slip](FOUND)).out == score(FOUND, SLIPS[slip](TRUTH)).out == CLEAN


FAULTS = {
    "line 4: 'Summe' is not a picture's name": lambda text: f"{text}Summe,110,30,230,170\n",
    "line 3: x1 is '1.200', which could mean 1200": lambda text: text.replace(",", ";").replace(
        "180", "1.200"
    ),
    'line 2: a " is opened here': lambda text: text.replace("80", '"80', 1),
    "line 3: 'b.jpg,100": lambda text: text.replace("b.jpg", '"b.jpg'),
    "must have image,x0,y0,x1,y1 (or": lambda text: text.replace("x0,y0", "from,to"),
    "and it is 'bild,x0": lambda text: "My faces\n" + text.replace("image", "bild"),
    "fractions of a picture's sides": lambda text: (
        text.split()[0] + "\na.jpg,0.05,0.2,0.25,0.8" + ",4" * ("score" in text)
    ),
}


@pytest.mark.parametrize("says", FAULTS)
def test_a_fault_on_either_side_is_named(score, says):
    for result in score(FAULTS[says](FOUND)), score(FOUND, FAULTS[says](TRUTH)):
        assert (result.status, result.out) == (1, "") and says in result.err


def test_fractions_are_read_where_the_pictures_are(score):
    picture(), picture("b.jpg")
    truth = "filename,xmin,ymin,xmax,ymax\na.jpg,.05,.2,.25,.8\nb.jpg,.5,.1,.9,.9"
    assert score(FOUND, truth).out == CLEAN


def test_thousands_points_are_read_beside_a_decimal_comma():
    (scene,) = hf.read_labels(write("t.csv", "image;x0;y0;x1;y1\na.jpg;10;20;1.200,5;80"))
    assert scene.boxes.tolist() == [[10, 20, 1200.5, 80]]


@pytest.mark.parametrize("thousands", ["1 200", "1\u202f200,0", "1'200.0", "１２００．０"])
def test_thousands_that_are_plain_are_read(thousands):
    path = write("t.csv", f"image;x0;y0;x1;y1\na.jpg;10;20;{thousands};80")
    assert boxes(path) == {"a.jpg": [[10, 20, 1200, 80]]}


@pytest.mark.parametrize("path", [".", "a.jpg"])
def test_pictures_in_place_of_detections_are_refused(cli, path):
    result = cli("evaluate", path, "--truth", write("t.csv", "image,x0,y0,x1,y1\na.jpg,1,1,9,9"))
    assert result.status == 1 and "or a model to run" in result.err


@pytest.mark.parametrize("other", ["É.JPG", "e\u0301.jpg"])
def test_two_spellings_on_one_side_are_one_picture(cli, other):
    def rows(second):
        return f"image,x0,y0,x1,y1\né.jpg,1,1,9,9\n{second},20,20,40,40"

    for found, truth in (other, "é.jpg"), ("é.jpg", other):
        result = cli(
            "evaluate", write("f.csv", rows(found)), "--truth", write("t.csv", rows(truth))
        )
        assert result.out.startswith("AP 100.00") and not result.err


def test_a_class_goes_by_its_name_where_it_has_a_number_too(cli):
    header = "image,xmin,ymin,xmax,ymax,confidence,class,name"
    found = write("f.csv", f"{header}\na.jpg,10,20,50,80,0.5,0,face\na.jpg,1,1,9,9,0.9,1,dog")
    result = cli("evaluate", found, "--truth", write("t.json", coco()), "--label", "face")
    assert result.out.startswith("AP 100.00")
    truth = write("t.csv", "image,x0,y0,x1,y1,class,class_name\na.jpg,10,20,50,80,7,face")
    assert boxes(truth, "face") == boxes(truth, 7) == {"a.jpg": [[10, 20, 50, 80]]}


def test_fractions_among_pixels_are_refused(cli):
    clean = write("clean.csv", "image,x0,y0,x1,y1\na.jpg,10,20,50,80\n")
    mixed = write("mixed.csv", f"{clean.read_text()}b.jpg,0.1,0.2,0.5,0.8")
    for found, truth in (clean, mixed), (mixed, clean):
        result = cli("evaluate", found, "--truth", truth)
        assert result.status == 1 and "b.jpg" in result.err and "fractions" in result.err


def test_rows_that_stand_again_are_told(cli):
    truth = write("t.csv", "image,x0,y0,x1,y1\n" + (rows := "a.jpg,1,1,9,9\nb.jpg,1,1,9,9\n"))
    result = cli("evaluate", write("f.csv", truth.read_text() + rows * 2), "--truth", truth)
    assert result.out.startswith("AP 100.00") and "counted once" in result.err
    result = cli("evaluate", write("f.csv", truth.read_text() + rows[:14]), "--truth", truth)
    assert "False positives 1" in result.out and "repeated, as in a.jpg" in result.err


def test_two_runs_in_one_file_are_refused(score):
    assert "line 4: a second run begins" in score(FOUND + FOUND.replace(",4", ",3")).err


def test_one_repeated_detection_is_still_a_false_positive(score):
    assert score(FOUND + SCORED.split()[0]).out.endswith("False positives 1\n")


def test_a_run_that_was_cut_off_is_told(score):
    result = score(FOUND.rpartition("b.jpg")[0])
    assert result.out.startswith("AP 50.00")
    assert "pictures with no row: 1 of 2, such as b.jpg" in result.err
    assert "stops early" in result.err
    assert score().err == ""


def with_classes(text, column="label"):
    header, *rows = text.split()
    dog = rows[0].replace("10,20,50", "150,20,190").replace(",4", ",9")
    return "\n".join([f"{header},{column}", *(f"{row},face" for row in rows), f"{dog},dog"])


def test_the_class_filters_both_sides(score):
    found, truth = with_classes(FOUND), with_classes(TRUTH, "kind")
    for sides in (found, truth), (found, TRUTH), (FOUND, truth):
        assert score(*sides, "--label", "face").out == CLEAN
        assert "several classes" in score(*sides).err
    assert "Found 3 of 3" in score(found, truth, "--label", "face", "--label", "dog").out
    assert "Found 2 of 3" in score(found.replace("dog", "cat"), truth, "--label", "face,dog").out


def test_a_class_column_of_an_unknown_name_is_named(score):
    assert "column 'Tierart' seems" in score(FOUND, with_classes(TRUTH, "Tierart")).err
    found = with_classes(FOUND, "Tierart")
    assert "column 'Tierart'" in score(found, with_classes(TRUTH), "--label", "face").err
    assert "Found 2 of 3" in score(FOUND, with_classes(TRUTH, "comment")).out


@pytest.mark.parametrize("folders", [("train", "val"), ("monday", "tuesday")])
def test_detections_in_other_files_of_the_same_names_are_refused(cli, folders):
    ours, theirs = folders
    truth = write(f"{theirs}/labels.csv", TRUTH)
    found = write("found.csv", FOUND.replace("a.jpg", f"{ours}/a.jpg"))
    picture(f"{theirs}/a.jpg"), picture(f"{ours}/a.jpg")
    # A true copy gives a true score, but no split holds copies of another.
    assert cli("evaluate", found, "--truth", truth).status == (ours == "train")
    Image.new("L", (200, 100), 99).save(f"{ours}/a.jpg")
    assert "which is another file" in cli("evaluate", found, "--truth", truth).err


def test_cocos_results_are_read_by_its_ids(cli):
    write("set/truth.json", coco(annotations=[{}, {"category_id": 1, "bbox": [1, 1, 9, 9]}]))
    results = [
        {"image_id": 0, "category_id": 0, "bbox": [10, 20, 40, 60], "score": 0.5},
        {"image_id": 0, "category_id": 1, "bbox": [100, 20, 40, 60], "score": 0.9},
    ]
    write("results.json", json.dumps(results))
    write("whole.json", coco(annotations=results))
    for found, truth in ("results", "set"), ("results", "set/truth.json"), ("whole", "set"):
        result = cli(
            "evaluate", f"{found}.json", "--truth", truth, "--label", "face", "--iou", 0.99
        )
        assert result.out.startswith("AP 100.00")


@pytest.mark.parametrize(
    ("name", "text", "ap"),
    [
        ("t.xml", voc(objects=[("face", 11, 21, 50, 80, 0), ("face", 101, 1, 200, 100, 1)]), 50),
        ("t.json", coco(annotations=[{}, {"iscrowd": 1, "bbox": [100, 0, 100, 100]}]), 100),
    ],
)
def test_only_a_crowd_swallows_what_lies_inside_it(cli, name, text, ap):
    found = write("found.csv", FOUND.rpartition("b.jpg")[0] + "a.jpg,120,20,140,40,9")
    assert cli("evaluate", found, "--truth", write(name, text)).out.startswith(f"AP {ap}.00")


def test_a_model_is_scored_down_to_its_floor(cli):
    photo = Image.fromarray(course.collage().image)
    photo.save(write("set/a.png", ""))
    model = hf.load("linear")
    weak = model.detect(photo, model.floor)
    assert weak.scores[-1] < model.threshold
    hf.write_labels([hf.Scene("a.png", Path("a.png"), weak.boxes)], "set/labels.csv")
    whole = cli("evaluate", "--model", "linear", "--truth", "set", "--iou", 0.9)
    assert (whole.out[:9], whole.err) == ("AP 100.00", "")
    assert cli("evaluate", "linear", "--truth", "set", "--iou", 0.9).out == whole.out
    assert hf.evaluate("linear", "set").ap == hf.evaluate(model, hf.read_labels("set")).ap == 100
    for output in ("all.json", "all.csv"):
        cli("detect", "set", "--model", "linear", "--all", "--output", output)
        assert cli("evaluate", output, "--truth", "set", "--iou", 0.9).out == whole.out
        assert hf.evaluate(output, "set").ap == 100
    cli("detect", "set", "--model", "linear", "--output", "some.csv")
    assert "stops early" in cli("evaluate", "some.csv", "--truth", "set").err
    assert cli("evaluate", "--truth", "set").out == cli("evaluate", "default", "--truth", "set").out


def test_a_model_needs_every_labelled_picture(cli):
    picture()
    result = cli("evaluate", "--truth", write("truth.csv", TRUTH))
    assert result.status == 1 and "not there: 1 of 2, such as b.jpg" in result.err
    write("b.jpg", "")
    assert "b.jpg: the file is empty" in cli("evaluate", "--truth", "truth.csv").err

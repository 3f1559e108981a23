"""``hogface detect``, and `detect_files` behind it."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from label_files import write
from pictures import KINDS, STORED, save_bad_files, save_header_only, save_turned
from PIL import Image

import hogface
from hogface.detection import batch
from hogface.vision.boxes import iou
from hogface.vision.images import open_picture

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")

FACE = np.array([60, 40, 180, 170])


@pytest.fixture
def detect(cli):
    """Run the command, and add the boxes of each picture as `found`."""

    def run(*arguments):
        result = cli("detect", *arguments, "--format", "json")
        result.entries = json.loads(result.out)
        result.found = {
            entry["image"]: [found["box"] for found in entry["detections"]]
            for entry in result.entries
            if "error" not in entry
        }
        return result

    return run


def has_face(boxes, face=FACE):
    return len(boxes) > 0 and iou(boxes[0], face)[0, 0] > 0.5


def test_every_orientation_gives_the_same_boxes(detect, photo):
    found = detect(*(save_turned(photo, turn, f"{turn}.png") for turn in STORED)).found
    assert has_face(found["1.png"])
    assert list(found.values()) == [found["1.png"]] * 8


def test_every_kind_of_file_gives_the_face(detect, photo):
    for name, save in KINDS.items():
        save(photo, name)
    phones = [save_turned(photo, turn, f"{turn}.jpg") for turn in STORED]
    found = {Path(name).name: has_face(boxes) for name, boxes in detect(".").found.items()}
    assert found == dict.fromkeys([*KINDS, *phones], True)


def test_nested_folders_are_searched_and_names_stay_as_given(detect, photo):
    photo.save(write("in/ä 图/My Photo, 1.JPG", ""))
    for name in (".DS_Store", "._x.jpg", "Thumbs.db", "notes.txt"):
        write(f"in/{name}", "no picture")
    result = detect("./in", "in/ä 图/My Photo, 1.JPG")
    assert (result.status, list(result.found)) == (0, ["./in/ä 图/My Photo, 1.JPG"])


def test_a_bad_file_is_one_line_and_the_batch_goes_on(detect, photo):
    causes = save_bad_files(photo)
    photo.save("good.png")
    result = detect(*causes, "good.png")
    assert result.status == 1
    assert has_face(result.found["good.png"])
    *lines, summary = result.err.splitlines()
    for line, (name, cause) in zip(lines, causes.items(), strict=True):
        assert line.startswith(f"hogface: {name}: ") and cause in line
    assert summary.endswith(f"errors: {len(causes)}")


def test_tiny_and_blank_pictures_have_no_faces(detect):
    for name, size in {"dot.png": (1, 1), "strip.png": (16, 193), "blank.png": (300, 200)}.items():
        Image.new("L", size, 128).save(name)
    result = detect("dot.png", "strip.png", "blank.png", "--min-size", 40)
    assert (result.status, list(result.found.values())) == (0, [[], [], []])
    assert "dot.png: nothing found: the picture is smaller than" in result.err
    assert "blank.png: nothing found at sizes from 40 to " in result.err


def test_a_20_pixel_face_needs_min_size(detect, photo):
    picture = Image.new("RGB", (120, 120), "grey")
    picture.paste(photo.resize((40, 33), Image.Resampling.LANCZOS), (40, 40))
    picture.save("a.png")
    assert not has_face(detect("a.png").found["a.png"], FACE / 6 + 40)
    assert has_face(detect("a.png", "--min-size", 20).found["a.png"], FACE / 6 + 40)


@pytest.mark.parametrize("frame", [FACE.tolist(), (60, 40, 240, 200), (0, 0, 180, 170)])
def test_a_face_may_fill_the_frame_or_touch_its_edge(detect, photo, frame):
    photo.crop(frame).save("a.png")
    assert has_face(detect("a.png").found["a.png"], FACE - np.tile(frame[:2], 2))


def test_too_much_enlargement_is_refused_from_the_header(detect):
    result = detect(save_header_only("a.png", 8000, 6000), "--min-size", 5)
    assert result.status == 1
    assert result.err.startswith("hogface: a.png: ") and "enlarg" in result.err


def test_the_formats_agree_with_python_at_any_thread_count(cli, detect, photo):
    for name in "abc":
        photo.save(f"{name}.png")
    model = hogface.load()
    expected = model.detect(np.asarray(photo) / 255, model.floor)
    assert len(expected) > len(model.detect(photo)) > 0
    for threads in (1, 3):
        for boxes in detect(".", "--all", "--threads", threads).found.values():
            np.testing.assert_allclose(boxes, expected.boxes, atol=0.006)
    write("found.csv", cli("detect", "a.png", "--all", "--format", "csv").out)
    np.testing.assert_allclose(
        hogface.read_detections("found.csv")["a.png"].scores, expected.scores
    )
    header, row = cli(
        "detect", "a.png", f"--threshold={expected.scores[:2].mean()}"
    ).out.splitlines()
    assert header.split() == ["x0", "y0", "x1", "y1", "score", "image"]
    assert [float(cell) for cell in row.split()[:4]] == expected.boxes[0].round().tolist()


@pytest.mark.parametrize("name", ["=cmd().jpg", "@a, b.jpg", "<b>.jpg"])
def test_a_name_stays_text_and_still_matches_its_label(cli, photo, name):
    photo.save(name)
    found = write("found.csv", cli("detect", name, "--format", "csv").out)
    cell = next(csv.DictReader(found.read_text().splitlines()))["image"]
    assert cell == (name if name[0] == "<" else f"./{name}")
    Path(name).unlink()
    truth = write("truth.txt", f"{name} 61 41 180 170")
    assert cli("evaluate", found, "--truth", truth).out.startswith("AP 100.00")


def test_overlays_are_upright_in_colour_and_replace_nothing(detect, photo):
    for name in ("in/a.jpg", "in/old/a.jpg"):
        save_turned(photo, 6, str(write(name, "")))
    x0, y0, _, y1 = map(round, detect("in", "--draw", "in").found[str(Path("in/a.jpg"))][0])
    before = {path: path.read_bytes() for path in Path("in").rglob("*.jpg")}
    assert len(detect("in", "--draw", "in").found) == 2
    assert {path: path.read_bytes() for path in before} == before
    assert len(list(Path("in").glob("*.hogface.jpg"))) == 4
    change = np.abs(hogface.read_colour("in/a.hogface.jpg").astype(int) - np.asarray(photo))
    assert change[y0:y1, x0 - 1 : x0 + 2].mean() > 30
    assert np.median(change) < 4


@pytest.mark.parametrize("style", ["csv", "json"])
def test_an_interruption_keeps_what_was_written(cli, photo, monkeypatch, style):
    def read(name):
        if name == "b.png":
            raise KeyboardInterrupt
        return open_picture(name)

    photo.save("a.png")
    photo.save("b.png")
    monkeypatch.setattr(batch, "open_picture", read)
    result = cli("detect", "a.png", "b.png", "--format", style)
    assert result.status == 130
    assert result.out == cli("detect", "a.png", "--format", style).out


def test_files_are_read_only_as_results_are_wanted(photo):
    photo.save("0.png")
    results = hogface.detect_files([f"{index}.png" for index in range(30)], threads=2)
    assert has_face(next(results).found.boxes)
    photo.save("29.png")
    assert [result.image for result in results if not result.error] == ["29.png"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--all", "--threshold", 0], "either"),
        (["--threshold", "nan"], "NaN"),
        (["--min-size", 0], "minimum size"),
        (["--threads", 0], "threads"),
        (["--model", "nothing"], "nothing"),
        (["--draw", "a.png"], "a.png"),
    ],
)
def test_a_bad_option_is_one_line(cli, photo, options, message):
    photo.save("a.png")
    photo.save("b.png")
    result = cli("detect", ".", *options)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert message in result.err


def test_a_folder_with_no_pictures_is_an_error(cli):
    assert cli("detect", ".").err == "hogface: there are no pictures in .\n"


def test_compiling_is_announced_once_and_only_when_it_happens(cli, photo, monkeypatch):
    photo.save("a.png"), photo.save("b.png")
    first, second = numba.njit(lambda: 1), numba.njit(lambda: 2)
    monkeypatch.setattr(
        batch, "open_picture", lambda name: first() and second() and open_picture(name)
    )
    cold, warm = cli("detect", "."), cli("detect", ".")
    assert (cold.notices, warm.notices) == (1, 0)
    assert cold.out == warm.out


def in_a_process(arguments, question):
    """Run the command, then return what it printed and the value of the expression `question`."""
    script = (
        "import atexit, sys; from hogface.cli import main\n"
        f"atexit.register(lambda: print({question}, file=sys.stderr)); main()"
    )
    command = [sys.executable, "-c", script, "detect", *arguments]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    return result.stdout, result.stderr.splitlines()[-1]


def test_detecting_imports_no_heavy_library(photo):
    photo.save("a.jpg")
    question = "{'sklearn', 'pandas', 'matplotlib'} & sys.modules.keys()"
    assert in_a_process(["a.jpg", "--draw", "out"], question)[1] == "set()"


if sys.platform == "linux":  # where a process can read its own peak memory

    def test_a_48_megapixel_photo_takes_under_a_gigabyte(photo):
        picture = Image.new("RGB", (8000, 6000), "grey")
        picture.paste(photo, (7000, 5000))
        picture.save("a.jpg", quality=90)
        question = "open('/proc/self/status').read().split('VmHWM:')[1].split()[0]"
        out, peak = in_a_process(["a.jpg", "--format", "json", "--threads", "2"], question)
        boxes = [found["box"] for found in json.loads(out)[0]["detections"]]
        assert has_face(boxes, FACE + np.tile([7000, 5000], 2))
        assert int(peak) < 1_000_000

"""`hogface mark`, with real workers, on practice data."""

import codecs
import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import nbformat
import psutil
import pytest
from PIL import Image
from students import REFERENCE, SLIPS, STARTER, edited

import hogface as hf
from hogface import course
from hogface.course.book.chapters import chapters_of, read_notebook, shipped_workbook
from hogface.course.book.verdicts import verdicts_of
from hogface.course.datasets import practice
from hogface.course.project.marking.records import Record
from hogface.course.project.marking.rubric import DEFAULT_RUBRIC, read_rubric

QUICK = edited("20_000", "1000")
ODD_NAME = "=1+1 & Núñez"

SLOPPY = f"""{QUICK}
import os, subprocess, sys
print("<script>", sorted(os.environ))
sleeper = [sys.executable, "-c", "import time; time.sleep(100)"]
print("child", subprocess.Popen(sleeper, start_new_session=True).pid)
open("student.py", "w").close()
hard_negatives = lambda images, model: 1 / 0
"""


def with_detect(*lines):
    return "\n    ".join([f"{STARTER}\ndef detect(image, model):", *lines])


def hand_in(folder, **sources):
    for name, source in sources.items():
        (folder / name).mkdir(parents=True, exist_ok=True)
        (folder / name / "student.py").write_text(source, "utf-8")
    return folder


def rows_of(output):
    with (output / "marks.csv").open(encoding="utf-8", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def command(folder, output, *options):
    start = [sys.executable, "-m", "hogface", "mark", folder, "--output", output]
    return [*map(str, start), "--practice", "--seed", "1", *options]


def is_alive(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


def forged_chapter(path):
    """One exercise has a syntax error under a stored tick, and the next is right."""
    names = [*verdicts_of(read_notebook(chapters_of(shipped_workbook(), ["4"])[0]))]
    other = next(name for name in names if name != "box_iou")
    facts = {"hogface": {"exercise": other, "outcome": "right"}}
    tick = nbformat.v4.new_output("display_data", {"text/plain": "✓ Right."}, metadata=facts)
    right = """from hogface import course
def overlap(a, b):
    shared = max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)
    return shared / ((a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared)
course.check("box_iou", overlap)"""
    cells = [
        nbformat.v4.new_code_cell(f'course.check("{other}", )(', outputs=[tick]),
        nbformat.v4.new_code_cell(right),
    ]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), path)
    return names


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    """One class, marked once."""
    root = tmp_path_factory.mktemp("marking")
    folder = hand_in(
        root / "class",
        **{ODD_NAME: SLOPPY},
        reference=QUICK,
        slip=edited(*SLIPS["int(1 / scale)"][2], source=QUICK),
        crash=edited("scores + bias", "scores + bais", source=QUICK),
        asks="name = input()",
        leaves="import os; os._exit(0)",
        borrows=with_detect("found = hf.load('linear').detect(image, -1)", "return found"),
        peeks="open('ground_truth_bboxes.txt')\ncv2.CascadeClassifier  # hf.load()",
    )
    (folder / "reference/report.pdf").write_text("a report")
    shutil.make_archive(folder / "reference", "zip", folder, "reference")
    shutil.rmtree(folder / "reference")
    (folder / "torn.zip").write_bytes((folder / "reference.zip").read_bytes()[:200])
    (folder / "chapters").mkdir()
    (folder / "chapters/broken.ipynb").write_text("{")
    exercises = forged_chapter(folder / "chapters/my chapter.ipynb")
    line, secret = command(folder, root / "marks"), os.environ | {"TEACHERS_TOKEN": "1"}
    done = subprocess.run(line, env=secret, capture_output=True, text=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    output = root / "marks"
    return SimpleNamespace(
        folder=folder, output=output, rows=rows_of(output), said=done.stderr, exercises=exercises
    )


def page_of(marked, student):
    return (marked.output / marked.rows[student]["feedback"]).read_text("utf-8")


def test_the_reference_passes_everything(marked):
    row = marked.rows["reference"]
    assert float(row["AP"]) > 85 and (row["milestones"], row["points"]) == ("7", "100")
    assert row["flags"] == row["problem"] == "" and row["scenes"] == "PRACTICE DATA"
    assert (marked.output / row["report"]).read_text() == "a report"
    assert "not a sandbox" in marked.said and "[10/10]" in marked.said


def test_a_slip_costs_its_milestone_and_is_explained(marked):
    row = marked.rows["slip"]
    assert row["many scales"] == "wrong" and float(row["AP"]) < 50
    assert "the scale is rounded" in page_of(marked, "slip")


@pytest.mark.parametrize(
    ("student", "words"),
    [
        ("crash", "in score_map NameError"),
        ("asks", "input()"),
        ("leaves", "ended early"),
        ("torn", "cannot be unzipped"),
        ("chapters", "no student.py"),
    ],
)
def test_a_failure_has_no_ap_and_says_why(student, words, marked):
    assert marked.rows[student]["AP"] == "" and words in marked.rows[student]["problem"]


def test_milestones_before_a_crash_count(marked):
    assert marked.rows["crash"]["points"] == "15"


def test_sloppy_code_is_marked_and_leaves_nothing_behind(marked):
    row, page = marked.rows[f"'{ODD_NAME}"], page_of(marked, f"'{ODD_NAME}")
    assert float(row["AP"]) > 80 and "without mining" in row["problem"]
    assert "MPLBACKEND" in page and "TEACHERS_TOKEN" not in page and "HOGFACE" not in page
    assert (marked.output / "marks.csv").read_bytes().startswith(codecs.BOM_UTF8)  # for Excel
    assert "<script>" not in page and "=1+1 &amp; Núñez" in page
    assert not is_alive(int(page.split("\nchild ")[1].split()[0]))
    assert (marked.folder / ODD_NAME / "student.py").read_text("utf-8") == SLOPPY


def test_cheating_is_flagged_and_earns_neither_points_nor_a_place(marked):
    borrows, peeks = marked.rows["borrows"], marked.rows["peeks"]
    assert "finished detectors" in borrows["flags"] and borrows["points"] == "0"
    assert "labels" in peeks["flags"] and "CascadeClassifier" in peeks["flags"]
    assert "hogface" not in peeks["flags"]
    board = (marked.output / "leaderboard.html").read_text("utf-8")
    assert "borrows" not in board and board.index(">reference<") < board.index(">slip<")


def test_chapters_are_run_and_stored_verdicts_are_not_believed(marked):
    row = marked.rows["chapters"]
    assert (row["exercises"], row["points"]) == ("1", "1")
    assert int(row["exercises handed in"]) == len(marked.exercises)
    assert "broken.ipynb is not a readable notebook" in page_of(marked, "chapters")


def test_a_second_run_marks_only_what_changed_and_keeps_edited_marks(marked, cli, tmp_path):
    folder, output = tmp_path / "class", tmp_path / "marks"
    shutil.copytree(marked.folder, folder), shutil.copytree(marked.output, output)
    hand_in(folder, asks="raise SystemExit('late')")
    (output / "rubric.toml").write_text("[milestones]\nfeatures = 2.5\n", "utf-8-sig")
    (output / "marks.csv").write_text("my own notes")
    done = cli("mark", folder, "--output", output, "--practice")
    assert done.err.count("marked earlier") == len(marked.rows) - 2  # a torn zip is tried again
    rows = rows_of(output)
    assert rows["reference"]["points"] == "2.5" and "late" in rows["asks"]["problem"]
    assert (output / "marks-edited-1.csv").read_text() == "my own notes"


@pytest.mark.parametrize(
    ("source", "limit", "words"),
    [
        ("while True:\n    print('x' * 1000)", ["--minutes", "0.02"], "time limit"),
        ("import time\nhog = b'x' * 600_000_000\ntime.sleep(60)", ["--memory", "0.5"], "memory"),
    ],
)
def test_a_limit_stops_that_student(source, limit, words, cli, tmp_path):
    folder = hand_in(tmp_path / "class", greedy=source)
    assert cli("mark", folder, "--output", tmp_path / "m", "--practice", *limit).status == 0
    row = rows_of(tmp_path / "m")["greedy"]
    assert row["AP"] == "" and words in row["problem"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_the_marker_stops_the_student_and_records_nothing_of_them(how, tmp_path):
    sign = tmp_path / "pid"
    waits = f"import os, time\nopen({str(sign)!r}, 'w').write(str(os.getpid()))\ntime.sleep(100)"
    folder = hand_in(tmp_path / "class", b=waits)
    (folder / "a").mkdir()
    marker = subprocess.Popen(
        command(folder, tmp_path / "m", "--jobs", "1"),
        env=os.environ | {"TMPDIR": str(tmp_path)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while not (sign.exists() and sign.read_text()):
        assert marker.poll() is None
        time.sleep(0.1)
    marker.send_signal(how)
    assert marker.wait(60) != 0
    deadline = time.monotonic() + 30
    while is_alive(int(sign.read_text())):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    assert [path.name for path in tmp_path.glob("m/records/*")] == ["a.json"]


def test_one_hand_in_on_the_teachers_pictures_for_gradescope(cli, tmp_path):
    scenes = []
    for scene in practice.scenes("validation"):
        Image.fromarray(scene.image).convert("RGB").save(tmp_path / scene.name)
        scenes.append(hf.Scene(scene.name, tmp_path / scene.name, scene.boxes))
    hf.write_labels(scenes, tmp_path / "labels.csv")
    folder, results = hand_in(tmp_path, submission=QUICK) / "submission", tmp_path / "results.json"
    options = "--scenes", tmp_path / "labels.csv", "--gradescope", results, "--practice"
    assert cli("mark", folder, "--output", tmp_path / "m", *options).status == 0
    report = json.loads(results.read_text())
    assert report.pop("output_format") == report.pop("test_output_format") == "text"
    assert set(report) == {"score", "execution_time", "output", "tests", "leaderboard"}
    assert all(set(test) == {"name", "score", "max_score", "output"} for test in report["tests"])
    assert report["score"] == pytest.approx(sum(test["score"] for test in report["tests"]))
    assert report["leaderboard"][0]["value"] > 70 and "teacher's pictures" in report["output"]


def test_bad_arguments_are_refused_before_anything_is_written(cli, tmp_path):
    folder, output = hand_in(tmp_path / "class", lee=STARTER), tmp_path / "m"
    assert "--practice" in cli("mark", folder, "--output", output).err
    assert "above 0" in cli("mark", folder, "--output", output, "--minutes", "0").err
    assert "no hand-ins" in cli("mark", tmp_path / "data", "--output", output).err
    assert "folder of its own" in cli("mark", folder, "--output", folder).err
    assert not output.exists()
    output.mkdir(), (output / "marks.csv").write_text("last year's")
    assert "not from marking" in cli("mark", folder, "--output", output, "--practice").err


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[milestones]\nfeature = 1", "no 'feature'"),
        ("[milestones]\nfeatures = '5'", "number of points"),
        ("[ap]\nladder = [[80, 5], [20, 1]]", "rising"),
        ("[ap]\nflagged = 2", "share"),
        ("[exercises]\neach = 1", "both"),
        ("[report]", "sections"),
        ("[ap", "rubric.toml"),
        ("", "empty"),
    ],
)
def test_a_mistake_in_the_rubric_is_named(text, words, tmp_path):
    (tmp_path / "rubric.toml").write_text(text)
    with pytest.raises(hf.HogfaceError, match=words):
        read_rubric(tmp_path / "rubric.toml")


@pytest.mark.parametrize(("ap", "points"), [(None, 0), (0.2, 0), (20, 7.5), (85, 50), (99, 50)])
def test_points_follow_the_ladder(ap, points):
    assert read_rubric(DEFAULT_RUBRIC).points(Record("lee", ap=ap)) == points


@pytest.fixture
def real_data(monkeypatch):
    monkeypatch.undo()  # the practice data that this folder's tests get
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.mark.real_data
def test_the_reference_reaches_85_and_the_disguise_moves_it_by_under_2(real_data, cli, tmp_path):
    folder = hand_in(tmp_path / "class", reference=REFERENCE)
    assert cli("mark", folder, "--output", tmp_path / "m", "--seed", "1").status == 0
    own, row = course.Project(folder / "reference/student.py").measure(), rows_of(tmp_path / "m")
    assert own.ap > 85 and abs(float(row["reference"]["AP"]) - own.ap) < 2
    assert (row["reference"]["milestones"], row["reference"]["flags"]) == ("7", "")

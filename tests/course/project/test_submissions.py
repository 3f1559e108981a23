import zipfile

import pytest

from hogface import HogfaceError
from hogface.course.project.marking import submissions
from hogface.course.project.marking.submissions import (
    Submission,
    find_code,
    find_submissions,
    unpack,
)


def zipped(path, files):
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def code_in(path, tmp_path):
    unpack(Submission("lee", path), tmp_path / "out")
    return find_code(tmp_path / "out").read_text()


@pytest.mark.parametrize(
    "files",
    [
        {"student.py": "right", "old/student.py": "old"},
        {"p/student.py": "right", "__MACOSX/p/._student.py": "", "__MACOSX/student.py": ""},
        {"p\\": "", "p\\code\\student.py": "right"},
        {"Student.PY": "right", "student_old.py": "old"},
        {"student (1).py": "right", ".ipynb_checkpoints/student-checkpoint.py": "old"},
        {"lee_1234_student-2.py": "right", "students_list.py": ""},
        {"a/b/student.py": "right", "venv/pyvenv.cfg": "", "venv/student.py": ""},
        {"student.py": "right", "../beside.py": "", "/top.py": ""},
    ],
)
def test_the_code_is_found_in_a_zip_as_people_make_it(files, tmp_path):
    assert code_in(zipped(tmp_path / "lee.zip", files), tmp_path) == "right"
    assert {path.name for path in tmp_path.iterdir()} == {"lee.zip", "out", "data"}


def test_a_zip_inside_a_course_sites_folder_is_opened(tmp_path):
    zipped(tmp_path / "Lee_77_assignsubmission_file_/hand-in.ZIP", {"student.py": "right"})
    assert code_in(tmp_path / "Lee_77_assignsubmission_file_", tmp_path) == "right"


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"notes.txt": ""}, "no student.py"),
        ({"a/student.py": "1", "b/student.py": "2"}, "several different"),
        ({"student.py": "#" * 2000}, "the limits"),
    ],
)
def test_what_cannot_be_marked_says_why(files, words, tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_BYTES", 1000)
    with pytest.raises(HogfaceError, match=words):
        code_in(zipped(tmp_path / "lee.zip", files), tmp_path)


def test_every_student_has_their_own_name_and_files(tmp_path):
    folder = tmp_path / "class"
    for name in "lee", "a b", "a_b", "J. Núñez", "marks", "__MACOSX":
        (folder / name).mkdir(parents=True)
    for name in "lee.zip", "Kim.v2.zip", "index.html", ".DS_Store":
        (folder / name).touch()
    found, others = find_submissions(folder, folder / "marks", alone=False)
    assert {one.name for one in found} == {"lee", "lee.zip", "a b", "a_b", "J. Núñez", "Kim.v2"}
    assert len({one.slug.lower() for one in found}) == 6
    assert others == [folder / "index.html"]

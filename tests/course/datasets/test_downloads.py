"""Getting data sets, with miniature sets of the real layout and a server on loopback."""

import errno
import hashlib
import io
import os
import shutil
import subprocess
import sys
import tarfile
import threading
import zipfile
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

import hogface
from hogface import HogfaceError
from hogface._support.errors import MissingDataError
from hogface.cli import app
from hogface.course.datasets import archives, catalogue, downloads, fetching
from hogface.course.datasets.sets import SETS, Part


def portrait(side, mode="RGB"):
    file = io.BytesIO()
    Image.new("RGB", (side, side), (200, 100, 0)).convert(mode).save(file, "JPEG")
    return file.getvalue()


FACE = "caltech_faces/Caltech_CropFaces/a.jpg"
PHOTO = "extra_test_scenes/cs143_2011_class_easy.jpg"
FILES = {
    "course": {
        FACE: b"first face",
        "caltech_faces/Caltech_CropFaces/b.jpg": b"second face",
        "train_non_face_scenes/1.jpg": b"a scene",
        "test_scenes/test_jpg/team.jpg": b"a team",
        "test_scenes/ground_truth_bboxes.txt": b"team.jpg 1 1 9 9\n",
        PHOTO: b"a class",
    },
    "lfw": {"Ann/Ann_0001.jpg": portrait(250), "Bo/Bo_0001.jpg": portrait(250)},
    "fddb": {
        "FDDB-folds/FDDB-fold-01-ellipseList.txt": b"2002/08/11/big/img_1\n1\n9 9 0 9 9  1\n",
        "FDDB-folds/FDDB-fold-10-ellipseList.txt": b"2003/01/17/big/img_2\n1\n9 9 0 9 9  1\n",
        "originalPics/2002/08/11/big/img_1.jpg": b"news",
        "originalPics/2003/01/17/big/img_2.jpg": b"more news",
    },
}
COURSE = FILES["course"]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def read(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def under(top, files):
    return {f"{top}/{name}": content for name, content in files.items()}


def zipped(files):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content)
    return file.getvalue()


def tarred(files, links=()):
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w:gz") as archive:
        for name, target in links:
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return file.getvalue()


GITHUB_ZIP = zipped(under("Repo-60aa/data", COURSE) | {"Repo-60aa/code/proj5.m": b"code"})
LFW_TGZ = tarred(under("lfw", FILES["lfw"]))


class Handler(BaseHTTPRequestHandler):
    """Gives each path's replies in turn, and the last one again: body, stated length, status."""

    def do_GET(self):
        self.server.asked.append(self.path)
        replies = self.server.replies.get(self.path)
        if not replies:
            return self.send_error(404)
        body, length, *status = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(*status or [200])
        if length:
            self.send_header("Content-Length", str(length))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("hogface.course.datasets.fetching.time.sleep", lambda seconds: None)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.replies, server.asked = {}, []
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, server):
    """An empty data folder, and a catalogue of miniature sets whose addresses are the server's."""
    for name, real in list(SETS.items()):
        model = write(tmp_path / "models" / name, FILES[name])

        def miniature(part, model=model):
            names = catalogue.files_of(part, model)
            if part.digest is None:
                return Part(part.pattern, len(names), catalogue.names_digest(names))
            size = sum((model / name).stat().st_size for name in names)
            digest = catalogue.contents_digest(model, names)
            return Part(part.pattern, len(names), catalogue.names_digest(names), size, digest)

        address = f"http://127.0.0.1:{server.server_port}/{name}"
        small = replace(
            real,
            parts=tuple(map(miniature, real.parts)),
            extras=tuple(map(miniature, real.extras)),
            addresses=(address, f"{address}-second"),
            archive_hash=real.archive_hash and f"sha256:{hashlib.sha256(LFW_TGZ).hexdigest()}",
        )
        monkeypatch.setitem(SETS, name, small)
    (tmp_path / "home").mkdir()
    monkeypatch.setenv("HOGFACE_DATA", str(tmp_path / "home"))
    return tmp_path / "home"


def test_download_keeps_only_the_listed_files_and_happens_once(server, home):
    server.replies["/course"] = [(GITHUB_ZIP, None)]
    assert hogface.download("course") == hogface.download("course") == home / "course"
    assert read(home) == under("course", COURSE)
    assert server.asked == ["/course"]


@pytest.mark.parametrize("length", [len(GITHUB_ZIP), None])
def test_cut_off_download_is_tried_again(server, length):
    server.replies["/course"] = [(GITHUB_ZIP[:500], length), (GITHUB_ZIP, length)]
    assert read(hogface.download("course")) == COURSE
    assert server.asked == ["/course"] * 2


def test_second_address_serves_without_the_class_photos(server):
    bare = {name: content for name, content in COURSE.items() if name != PHOTO}
    server.replies["/course-second"] = [(zipped(under("Other/data", bare)), None)]
    assert read(hogface.download("course")) == bare
    assert server.asked == ["/course"] * (1 + fetching.RETRIES) + ["/course-second"]
    assert catalogue.is_present("course")


BAD = {
    "cut off": (GITHUB_ZIP[:500], "cut short"),
    "a web page": (b"<html>Sign in</html>", "not a zip|a web page"),
    "corrupt": (GITHUB_ZIP.replace(b"second face", b"second fake"), "damaged"),
    "other bytes": (zipped(COURSE | {FACE: b"first fake"}), "expected contents"),
    "a file short": (zipped(dict(list(COURSE.items())[1:])), "matches 1 files, not 2"),
    "parent": (zipped(COURSE | {"../../escaped.jpg": b"x"}), "leads outside"),
    "backslash": (zipped(COURSE | {"..\\escaped.jpg": b"x"}), "leads outside"),
    "drive": (zipped(COURSE | {"C:/escaped.jpg": b"x"}), "leads outside"),
    "tar parent": (tarred(COURSE | {"a/../../../escaped.jpg": b"x"}), "leads outside"),
    "cut tar": (tarred(COURSE)[:-40], "damaged|cut short"),
}


@pytest.mark.parametrize(("archive", "message"), BAD.values(), ids=BAD)
def test_bad_archive_leaves_nothing_behind(server, home, tmp_path, archive, message):
    server.replies["/course"] = [(archive, len(archive))]
    with pytest.raises(HogfaceError, match=f"({message}).*--from"):
        hogface.download("course")
    write(tmp_path, {"mine.zip": archive})
    with pytest.raises(HogfaceError, match=f"mine.zip.*({message})"):
        hogface.download("course", tmp_path / "mine.zip")
    assert list(home.iterdir()) == []
    assert list(tmp_path.rglob("*escaped*")) == []


def test_absolute_name_is_refused_and_link_is_not_followed(tmp_path):
    outside = write(tmp_path / "outside", {"a.jpg": COURSE[FACE]})
    linked = tarred(dict(list(COURSE.items())[1:]), links=[(FACE, str(outside / "a.jpg"))])
    write(tmp_path, {"link.tgz": linked, "root.tgz": tarred(COURSE | {f"{outside}/b.jpg": b"x"})})
    with pytest.raises(HogfaceError, match="matches 1 files"):
        hogface.download("course", tmp_path / "link.tgz")
    with pytest.raises(HogfaceError, match="leads outside"):
        hogface.download("course", tmp_path / "root.tgz")
    assert list(read(outside)) == ["a.jpg"]


def test_huge_member_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_FILE_BYTES", 10)
    with pytest.raises(HogfaceError, match=r"b\.jpg is too large"):
        hogface.download("course", tmp_path / "models")


def test_interrupted_copy_leaves_nothing_behind(home, tmp_path, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr("hogface.course.datasets.unpacking.find_fault", interrupt)
    with pytest.raises(KeyboardInterrupt):
        hogface.download("course", tmp_path / "models")
    assert list(home.iterdir()) == []


def test_students_zip_with_clutter_and_another_class_photo(tmp_path):
    files = {
        "proj5/backup/caltech_faces/Caltech_CropFaces/a.jpg": b"a stray copy",
        **under("proj5/data", COURSE | {PHOTO: b"another class"}),
        "proj5/data/test_scenes/test_jpg/._team.jpg": b"Finder",
        "__MACOSX/proj5/data/train_non_face_scenes/._1.jpg": b"Finder",
    }
    write(tmp_path, {"proj5.zip": zipped(files)})
    kept = read(hogface.download("course", tmp_path / "proj5.zip"))
    assert kept == {name: content for name, content in COURSE.items() if name != PHOTO}


def test_fddb_keeps_only_its_folds_and_their_pictures(tmp_path):
    others = {
        "FDDB-folds/FDDB-fold-02-ellipseList.txt": b"2002/08/11/big/img_9\n0\n",
        "FDDB-folds/FDDB-fold-01.txt": b"2002/08/11/big/img_1\n",
        "originalPics/2002/08/11/big/img_9.jpg": b"fold 2",
    }
    source = write(tmp_path / "all", FILES["fddb"] | others)
    assert read(hogface.download("fddb", source)) == FILES["fddb"]


def test_lfw_is_stored_grey_at_half_size_and_adopted_as_stored(server, home, tmp_path):
    server.replies["/lfw"] = [(LFW_TGZ, len(LFW_TGZ))]
    with Image.open(hogface.download("lfw") / "Ann/Ann_0001.jpg") as stored:
        assert (stored.mode, stored.size) == ("L", (125, 125))
        assert np.asarray(stored).mean() == pytest.approx(0.299 * 200 + 0.587 * 100, abs=2)
    moved = (home / "lfw").rename(tmp_path / "moved")
    assert read(hogface.download("lfw", moved)) == read(moved)


def test_lfw_archive_must_have_its_hash(server, home):
    server.replies["/lfw"] = [(tarred(under("other", FILES["lfw"])), None)]
    with pytest.raises(HogfaceError, match="SHA256"):
        hogface.download("lfw")
    assert list(home.iterdir()) == []


@pytest.mark.parametrize(
    ("folder", "content", "message"),
    [
        ("lfw", portrait(64), "is 64×64"),
        ("lfw", b"", "not a readable picture"),
        ("lfw_funneled", portrait(250), "aligned"),
    ],
    ids=["cropped", "empty", "funneled"],
)
def test_other_lfw_is_refused(tmp_path, folder, content, message):
    source = write(tmp_path / folder, FILES["lfw"] | {"Bo/Bo_0001.jpg": content})
    with pytest.raises(HogfaceError, match=message):
        hogface.download("lfw", source)


def test_absent_set_names_its_command(home):
    (home / "lfw").mkdir()
    assert not catalogue.is_present("lfw")
    with pytest.raises(MissingDataError, match=r"hogface.? data lfw`"):
        catalogue.require("lfw")


@pytest.mark.parametrize(
    "damage",
    [
        lambda face: face.unlink(),
        lambda face: face.write_bytes(b"cut"),
        lambda face: face.rename(face.with_name("c.jpg")),
    ],
    ids=["missing", "cut", "renamed"],
)
def test_damaged_set_is_an_error_and_is_not_overwritten(home, tmp_path, damage):
    damage(write(home / "course", COURSE) / FACE)
    before = read(home)
    with pytest.raises(HogfaceError, match="partial or damaged") as error:
        catalogue.is_present("course")
    assert not isinstance(error.value, MissingDataError)
    with pytest.raises(HogfaceError, match="Move or delete"):
        hogface.download("course", tmp_path / "models")
    assert read(home) == before


def test_changed_bytes_change_the_fingerprint_and_fail_the_thorough_check(home):
    folder = write(home / "course", COURSE)
    before = catalogue.fingerprint("course")
    write(folder, {FACE: b"first fake"})
    os.utime(folder / FACE, (1, 1))
    assert catalogue.fingerprint("course") != before
    with pytest.raises(HogfaceError, match="expected contents"):
        hogface.download("course")
    shutil.rmtree(folder)
    assert catalogue.fingerprint("course") == "absent"


def test_data_folder(home, monkeypatch):
    monkeypatch.chdir(home.parent)
    monkeypatch.setenv("HOGFACE_DATA", "home")
    assert catalogue.data_folder() == home
    monkeypatch.setenv("HOGFACE_DATA", "typo")
    with pytest.raises(HogfaceError, match=r"HOGFACE_DATA.*typo"):
        catalogue.is_present("course")
    monkeypatch.delenv("HOGFACE_DATA")
    monkeypatch.setattr(catalogue, "checkout", lambda: home)
    assert catalogue.data_folder() == home / "data"
    monkeypatch.setattr(catalogue, "checkout", lambda: None)
    assert catalogue.data_folder().name == "hogface"


def test_command_lists_without_downloading_and_adopts_all_that_it_finds(server, home, tmp_path):
    assert CliRunner().invoke(app, ["data"]).stdout.count("not here") == 3
    shutil.rmtree(tmp_path / "models/fddb")
    result = CliRunner().invoke(app, ["data", "--from", str(tmp_path / "models")])
    assert result.exit_code == 0
    assert sorted(path.name for path in home.iterdir()) == ["course", "lfw"]
    assert server.asked == []


def test_command_refuses_a_misspelt_name_first_and_a_source_without_sets(server, home):
    assert "no data set 'lwf'" in str(CliRunner().invoke(app, ["data", "course", "lwf"]).exception)
    empty = CliRunner().invoke(app, ["data", "--from", str(home)])
    assert "holds no whole data set" in str(empty.exception)
    assert server.asked == []


@pytest.mark.parametrize(("answers", "asked"), [("n\n", []), ("y\nn\nn\n", ["/course"])])
def test_terminal_is_offered_what_is_missing(server, monkeypatch, answers, asked):
    server.replies["/course"] = [(GITHUB_ZIP, None)]
    monkeypatch.setattr(sys.modules["hogface.cli.data"], "_in_terminal", lambda: True)
    result = CliRunner().invoke(app, ["data"], input=answers)
    assert result.exit_code == 0
    assert result.output.count("Download ") == answers.count("\n")
    assert server.asked == asked


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((b"", None, 202), r"refused to give it to a script \(HTTP 202"),
        ((b"Forbidden", None, 403), r"refused to give it to a script \(HTTP 403"),
        ((b"", None, 503), "answered HTTP 503"),
        ((b"", None), "sent nothing"),
        ((b"<!DOCTYPE html>", None), "sent a web page"),
        ((LFW_TGZ[:-40], None), "damaged|cut short"),
    ],
)
def test_refusal_is_named_and_the_second_address_serves(server, reply, cause):
    server.replies["/lfw"] = [reply]
    with pytest.raises(HogfaceError, match=cause) as error:
        hogface.download("lfw")
    assert "SHA256" not in str(error.value)
    server.replies["/lfw-second"] = [(LFW_TGZ, None)]
    assert read(hogface.download("lfw")).keys() == FILES["lfw"].keys()


def test_full_disk_names_the_data_folder_and_leaves_nothing(server, home, monkeypatch):
    def no_room(path, content):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    server.replies["/course"] = [(GITHUB_ZIP, None)]
    monkeypatch.setattr("pathlib.Path.write_bytes", no_room)
    with pytest.raises(HogfaceError) as error:
        hogface.download("course")
    assert f"to {home}: No space left" in str(error.value)
    assert list(home.iterdir()) == [] and server.asked == ["/course"]


def test_what_a_killed_process_left_is_removed_but_not_a_running_ones_work(home):
    killed = (
        "import os, sys, pathlib; from hogface.course.datasets import downloads\n"
        "with downloads._scratch_beside(pathlib.Path(sys.argv[1])) as scratch:\n"
        "    (scratch / 'archive').write_text('half'); os._exit(9)"
    )
    subprocess.run([sys.executable, "-c", killed, home / "course"])
    assert len(read(home)) == 1
    with downloads._scratch_beside(home / "lfw") as running:
        assert CliRunner().invoke(app, ["data"]).stdout.count("not here") == 3
        assert list(home.iterdir()) == [running]


def test_file_edited_while_the_process_runs_is_an_error_where_its_set_is_used(home):
    write(home / "course", COURSE)
    before = catalogue.require("course"), catalogue.fingerprint("course")
    write(home / "course", {"test_scenes/ground_truth_bboxes.txt": b"team.jpg 1 1 99 99\n"})
    assert catalogue.fingerprint("course") != before[1]
    with pytest.raises(HogfaceError, match=r"ground_truth_bboxes\.txt does not have the expected"):
        catalogue.require("course")


def test_a_folders_fingerprint_follows_its_own_files_alone(home):
    write(home / "course", COURSE)
    places = "course/test_scenes", "course/train_non_face_scenes"
    test, others = (catalogue.locate(place)[1] for place in places)
    write(home / "course", {"test_scenes/ground_truth_bboxes.txt": b"team.jpg 1 1 99 99\n"})
    assert catalogue.fingerprint(places[0]) != test
    assert catalogue.fingerprint(places[1]) == others
    with pytest.raises(HogfaceError, match="damaged"):
        catalogue.locate(places[0])


def test_an_edit_during_a_table_is_noticed_after_it(home):
    write(home / "course", COURSE)
    with catalogue.looking_once():
        before = catalogue.fingerprint("course")
        write(home / "course", {"test_scenes/ground_truth_bboxes.txt": b"team.jpg 1 1 99 99\n"})
        assert catalogue.fingerprint("course") == before
    assert catalogue.fingerprint("course") != before

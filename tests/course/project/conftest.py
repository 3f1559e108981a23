import sys

import pytest

from hogface import course


@pytest.fixture(autouse=True)
def on_practice_data(practice_data_and_an_empty_cache, monkeypatch):
    """Loading a student's file changes these settings of the interpreter."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", sys.dont_write_bytecode)


@pytest.fixture
def project_of(tmp_path):
    def make(source):
        (tmp_path / "student.py").write_text(source.replace("20_000", "1000"), "utf-8")
        return course.Project(tmp_path / "student.py")

    return make

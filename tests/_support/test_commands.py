"""An advised command works as it is printed."""

import os
import shutil
import subprocess
import sys
import sysconfig

import pytest

from hogface._support.commands import SPELLING, command


@pytest.fixture(autouse=True)
def outside_jupyterlab(monkeypatch):
    monkeypatch.delenv(SPELLING, raising=False)


def test_short_name_is_advised_only_where_it_means_this_installation(monkeypatch, tmp_path):
    scripts = sysconfig.get_path("scripts")
    monkeypatch.setenv("PATH", scripts)
    assert command("data") == "`hogface data`"
    shutil.copy(shutil.which("hogface"), tmp_path)
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path), scripts]))
    assert scripts in command("data")


@pytest.mark.parametrize("has_script", [True, False])
def test_advice_works_in_a_shell_that_lacks_the_environment(monkeypatch, tmp_path, has_script):
    scripts = tmp_path / "Ann's folder"
    scripts.mkdir()
    if has_script:
        shutil.copy(shutil.which("hogface", path=sysconfig.get_path("scripts")), scripts)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(scripts))
    advice = command("data --help").strip("`")
    assert (sys.executable in advice) != has_script
    shell = ["powershell", "-Command"] if os.name == "nt" else ["/bin/sh", "-c"]
    assert b"--from" in subprocess.check_output([*shell, advice], cwd=tmp_path)

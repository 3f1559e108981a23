"""Settings for every test, and for the notebooks' kernels, which inherit the environment."""

import os
import re
import tempfile

import pytest
from nbval.plugin import NbCellError

from hogface._support.errors import MissingDataError
from hogface.course.book.execution import make_settings_absolute
from hogface.course.datasets.catalogue import SETS, is_missing, is_present

collect_ignore = ["tests/browser", "tests/edits"]

#: Why the rest of a chapter is skipped.
LACKS_DATA = pytest.StashKey[str]()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail any test that would be skipped")


def pytest_configure(config):
    os.environ["HOGFACE_STRICT"] = "1"
    if not os.environ.get("HOGFACE_CACHE"):
        scratch = tempfile.TemporaryDirectory(prefix="hogface-cache-", ignore_cleanup_errors=True)
        config.add_cleanup(scratch.cleanup)
        os.environ["HOGFACE_CACHE"] = scratch.name
    make_settings_absolute()
    if config.getoption("--no-skips") and is_present("course"):
        for name in filter(is_missing, SETS):  # `course.needs` would pass over cells, unseen
            raise pytest.UsageError(f"--no-skips needs the {name} data set too")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Skip the rest of a chapter that lacks a data set. On practice data none can lack one."""
    if hasattr(item, "cell"):  # an exercise's tag lets a reader's error pass, but not ours
        item.options["check_exception"] = False
    if LACKS_DATA in item.parent.stash:
        pytest.skip(item.parent.stash[LACKS_DATA])
    try:
        return (yield)
    except NbCellError as error:
        traceback = re.sub(r"\x1b\[[\d;]*m", "", error.inner_traceback or "")
        missing = re.search(rf"^{MissingDataError.__name__}: (.*)\s*\Z", traceback, re.MULTILINE)
        if not missing or not is_present("course"):
            raise
        item.parent.stash[LACKS_DATA] = f"{item.path.stem}: {missing[1]}"
        pytest.skip(item.parent.stash[LACKS_DATA])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"--no-skips: {report.longrepr[-1]}"
    return report

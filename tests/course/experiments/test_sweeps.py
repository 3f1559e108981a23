import threading
import time

import numpy as np
import pytest
from sklearn.preprocessing import FunctionTransformer

import hogface as hf
from hogface._support.threads import in_threads
from hogface.course.experiments import cache, runs

QUICK = hf.Recipe(scales=[1, 0.6])

pytestmark = pytest.mark.usefixtures("practice_data_and_an_empty_cache")


@pytest.fixture
def calls(monkeypatch):
    counts = {"training_rounds": 0, "evaluate": 0}
    for name in counts:

        def counting(*args, name=name, real=getattr(runs, name)):  # noqa: B008
            counts[name] += 1
            return real(*args)

        monkeypatch.setattr(runs, name, counting)
    return counts


def test_a_sweep_has_a_row_for_each_combination():
    table = hf.sweep(QUICK, cell_size=[6, 9], scales={"one": [1], "two": [1, 0.6]}, lam=0.01)
    assert list(table.columns) == ["cell_size", "scales", "lam", "AP", "recall at 10 FP", "seconds"]
    assert table.columns.name == "practice data"
    assert list(table.scales) == ["one", "two"] * 2
    expected = hf.measure(QUICK.but(cell_size=9, lam=0.01)).evaluation.ap
    assert table.AP[3] == pytest.approx(expected, abs=0.01)
    assert table.AP[3] > table.AP[2]


def test_only_a_changed_row_is_computed_again(calls):
    first = hf.sweep(QUICK, step=[1, 3])
    assert calls == {"training_rounds": 1, "evaluate": 2}
    assert hf.sweep(QUICK, step=[1, 3]).equals(first)
    hf.sweep(QUICK, step=[1, 2, 3])
    assert calls == {"training_rounds": 1, "evaluate": 3}


def test_an_interrupted_sweep_loses_no_finished_row(calls, monkeypatch):
    counting = runs.evaluate

    def interrupted(*args):
        if calls["evaluate"] == 2:
            raise KeyboardInterrupt
        return counting(*args)

    monkeypatch.setattr(runs, "evaluate", interrupted)
    with pytest.raises(KeyboardInterrupt, match=r"after 2 of 3 rows.*are kept") as stop:
        hf.sweep(QUICK, step=[1, 2, 3])
    assert len(stop.value._render_traceback_()) == 1
    monkeypatch.setattr(runs, "evaluate", counting)
    assert len(hf.sweep(QUICK, step=[1, 2, 3])) == 3
    assert calls == {"training_rounds": 1, "evaluate": 3}


def test_other_code_or_other_data_is_not_served_from_the_cache(calls, monkeypatch):
    hf.train(QUICK)
    monkeypatch.setattr(cache, "_CODE", "edited")
    hf.train(QUICK)
    monkeypatch.setattr(cache.catalogue, "fingerprint", lambda name: "edited")
    hf.train(QUICK)
    assert calls["training_rounds"] == 3


def test_a_cut_off_cache_file_is_computed_again():
    template = hf.train(QUICK).template
    (path,) = cache.cache_folder().iterdir()
    path.write_bytes(path.read_bytes()[:200])
    np.testing.assert_array_equal(hf.train(QUICK).template, template)


def test_a_garbled_cache_file_is_computed_again():
    template = hf.train(QUICK).template
    (path,) = cache.cache_folder().iterdir()
    path.write_bytes(path.read_bytes().replace(b"Round", b"Wound"))
    np.testing.assert_array_equal(hf.train(QUICK).template, template)


def test_a_cache_that_cannot_be_written_costs_only_a_warning():
    cache.cache_folder().write_text("a file, where the folder should be")
    with pytest.warns(UserWarning, match="HOGFACE_CACHE"):
        assert hf.train(QUICK).template.any()


class Mine:
    def decision_function(self, features):
        return features[:, 0]


def test_a_readers_own_code_is_never_cached(calls):
    detector = hf.Detector(QUICK, hf.train(QUICK).linear, (hf.Stage(Mine()),))
    hf.measure(detector), hf.measure(detector)
    assert calls["evaluate"] == 2
    assert cache.holds_other_code(FunctionTransformer(lambda rows: rows))
    assert not cache.holds_other_code(FunctionTransformer(np.sqrt))


@pytest.mark.real_data
def test_dense_reaches_the_reported_figures(monkeypatch):
    monkeypatch.undo()
    table = hf.sweep(hf.DENSE, cell_size=[6, 4, 3])
    assert list(table["reported AP"]) == [86.7, 91.5, 91.9]
    assert (table["reported AP"] <= table.AP).all()


def test_a_table_can_be_grouped_by_its_pyramids():
    table = hf.sweep(QUICK, scales=[[1], np.array([1, 0.6])])
    assert list(table.groupby("scales").groups) == [(1,), (1, 0.6)]


def test_a_recipe_may_be_named_zero():
    assert list(hf.sweep({0: QUICK, 1: QUICK}).recipe) == [0, 1]


def test_abandoned_work_stops_however_deep_its_threads_are():
    steps, started = [], threading.Event()

    def step(number):
        started.set()
        time.sleep(0.001)
        steps.append(number)

    def job(number):
        if number == 0:
            started.wait()
            raise KeyboardInterrupt
        return list(in_threads(step, range(5000), 2))

    with pytest.raises(KeyboardInterrupt):
        list(in_threads(job, range(4), 2))
    done = len(steps)
    time.sleep(0.05)
    assert len(steps) == done < 5000


def test_a_row_shows_the_negatives_that_exist():
    grid = QUICK.but(sampling="grid")
    exist = len(hf.negative_patches(grid.but(negatives=10**7)))
    assert list(hf.sweep(grid, negatives=[2e2, 200_000]).negatives) == [200, exist]


def test_a_cell_size_that_does_not_fit_gets_a_window_that_does():
    assert list(hf.sweep(QUICK, cell_size=[6, 5, 7]).window) == [36, 35, 35]
    with pytest.raises(hf.HogfaceError, match="leave the window out"):
        hf.sweep(QUICK, cell_size=[6, 5], window=35)
    with pytest.raises(hf.HogfaceError, match=r"cell_size=5, window=\(25, 35\)"):
        QUICK.but(window=(24, 36), cell_size=5)


@pytest.mark.parametrize("change", [{"negatives": 10**7}, {"augment": 10**6}, {"lfw": 10**9}])
def test_too_many_examples_are_refused_before_any_is_made(change, monkeypatch):
    for name in "sample_negatives", "augment":
        monkeypatch.delattr(f"hogface.course.datasets.patches.{name}")
    for run in hf.train, hf.sweep:
        with pytest.raises(hf.HogfaceError, match="fewer examples"):
            run(QUICK.but(**change))

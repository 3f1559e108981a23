import dataclasses
import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.svm import LinearSVC

import hogface as hf
from hogface import course
from hogface.detection import model_files
from hogface.detection.network import Layer, Network


@pytest.fixture(scope="module")
def detector():
    random = np.random.default_rng(0)
    recipe = hf.Recipe((16, 24), 4, scales=[0.5, 0.3], threshold=-np.inf)
    linear = hf.Linear(random.standard_normal(6 * 4 * 31, np.float32), 0.25)
    first, last = (random.random(shape, np.float32) for shape in ((3, 3, 28, 2), (1, 1, 2, 5)))
    network = Network((Layer(first, first[0, 0, 0], pool=2), Layer(last / 99, last[0, 0, 0])))
    view = hf.Crop((20, 20), hf.Hog(5, 8), 1.25)
    stages = hf.Stage(linear), hf.Stage(network, -50, view, 0.25, True, 0.6)
    return hf.Detector(recipe, linear, stages, -2, -40, {"AP": np.float32(1.5)})


@pytest.fixture(scope="module")
def saved(detector, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "ä 图.model"
    hf.save(detector, path)
    return path


def rewritten(saved, path, change):
    arrays = dict(np.load(saved))
    description = json.loads(arrays["description"].tobytes())
    change(description, arrays)
    arrays["description"] = np.frombuffer(json.dumps(description).encode(), np.uint8)
    np.savez(path / "changed.npz", **arrays)
    return path / "changed.npz"


def test_a_saved_detector_comes_back_whole(detector, saved):
    loaded, image = hf.load(saved), course.photo().image[:200, 120:320]
    assert (loaded.recipe, loaded.threshold, loaded.scores) == (detector.recipe, -40, {"AP": 1.5})
    assert len(detector.detect(image)) > 0
    np.testing.assert_array_equal(loaded.detect(image).boxes, detector.detect(image).boxes)
    np.testing.assert_array_equal(loaded.detect(image).scores, detector.detect(image).scores)


def test_a_failed_save_leaves_the_old_file(detector, saved):
    before = saved.read_bytes()
    with pytest.raises(hf.HogfaceError, match="LinearSVC"):
        hf.save(dataclasses.replace(detector, stages=(hf.Stage(LinearSVC()),)), saved)
    assert saved.read_bytes() == before
    assert list(saved.parent.iterdir()) == [saved]


def test_errors_say_which_fault_it_is(saved, tmp_path):
    (tmp_path / "cut").write_bytes(saved.read_bytes()[:900])
    (tmp_path / "text").write_text("hello")
    np.savez(tmp_path / "foreign.npz", weights=np.ones(3))
    newer = rewritten(saved, tmp_path, lambda description, _: description.update(version=99))
    faults = {"cut": "cut short", "text": "not a hogface", "foreign.npz": "not a hogface"}
    for name, words in (faults | {newer.name: "newer format", "absent": "neither a file"}).items():
        with pytest.raises(hf.HogfaceError, match=words):
            hf.load(tmp_path / name)


@pytest.mark.parametrize(
    "template",
    [np.ones(5), np.full(744, np.nan), np.array([print], object)],
    ids=["short", "NaN", "pickle"],
)
def test_wrong_weights_are_refused(saved, tmp_path, template):
    with pytest.raises(hf.HogfaceError, match="damaged"):
        hf.load(rewritten(saved, tmp_path, lambda _, arrays: arrays.update(template=template)))


@pytest.mark.parametrize(
    "change",
    [
        lambda description, _: description.update(propose_above=np.nan),
        lambda description, _: description.update(threshold=10**400),
        lambda description, _: description["stages"][1]["view"].update(context=-1),
    ],
    ids=["NaN", "overflow", "context"],
)
def test_wrong_settings_are_refused_when_the_file_is_loaded(saved, tmp_path, change):
    with pytest.raises(hf.HogfaceError, match=r"changed\.npz"):
        hf.load(rewritten(saved, tmp_path, change))


def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(model_files, "MAX_BYTES", 1000)
    with pytest.raises(hf.HogfaceError, match="limit"):
        hf.load(saved)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.floats(0, 0.9999), st.integers(1, 255))
def test_a_changed_byte_gives_our_error_or_the_same_model(detector, saved, place, change):
    content = bytearray(saved.read_bytes())
    content[int(place * len(content))] ^= change
    damaged = saved.parent.parent / "damaged.npz"
    damaged.write_bytes(content)
    try:
        loaded = hf.load(damaged)
    except hf.HogfaceError as error:
        assert "damaged.npz" in str(error)
    else:
        np.testing.assert_array_equal(loaded.template, detector.template)


@pytest.mark.parametrize("name", model_files.SHIPPED)
def test_a_shipped_model_is_small_and_finds_the_face_first(name):
    detector, file = hf.load(name), model_files.files("hogface") / "models" / f"{name}.npz"
    assert zipfile.is_zipfile(io.BytesIO(file.read_bytes())) and len(file.read_bytes()) < 3e6
    photo = course.photo()
    assert hf.iou(detector.detect(photo.image).boxes[0], photo.boxes)[0, 0] > 0.5


def test_a_detector_of_two_networks_comes_back_whole(tmp_path):
    detector, image = hf.load("default"), course.collage().image
    hf.save(detector, tmp_path / "copy.npz")
    before, after = (one.detect(image, -2) for one in (detector, hf.load(tmp_path / "copy.npz")))
    assert len(before) > 1
    np.testing.assert_array_equal(after.boxes, before.boxes)
    np.testing.assert_array_equal(after.scores, before.scores)


@pytest.mark.parametrize(
    "change",
    [
        lambda _, arrays: arrays.update(proposal_weights0=arrays["proposal_weights0"][:, :, :9]),
        lambda _, arrays: arrays.update(proposal_weights2=arrays["proposal_weights2"][:, :, :9]),
        lambda _, arrays: arrays.update(stage0_biases1=arrays["stage0_biases1"][:3]),
        lambda description, _: description["network"]["layers"][1].update(stride=0),
        lambda description, _: description["stages"][0]["view"].update(size=[20, 20]),
    ],
)
def test_networks_that_do_not_fit_are_refused(tmp_path, change):
    hf.save(hf.load("default"), tmp_path / "copy.npz")
    with pytest.raises(hf.HogfaceError, match=r"changed\.npz"):
        hf.load(rewritten(tmp_path / "copy.npz", tmp_path, change))

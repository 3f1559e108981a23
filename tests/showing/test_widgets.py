"""The explorer, driven from Python. tests/browser drives it in JupyterLab."""

import datetime
import io

import numpy as np
import pytest
from IPython.display import DisplayHandle
from PIL import ExifTags, Image
from skimage import data

import hogface as hf
from hogface import course
from hogface.showing import widgets


@pytest.fixture
def shown(monkeypatch):
    """What the notebook would show now, by media type."""
    outputs = {}
    for method in "display", "update":
        monkeypatch.setattr(DisplayHandle, method, lambda _, bundle, **__: outputs.update(bundle))
    monkeypatch.setattr(widgets, "display", lambda _: None)
    return outputs


@pytest.fixture
def models():
    return {name: hf.load(name) for name in ("linear", "default")}


@pytest.fixture
def explorer(models, shown):
    explorer = hf.Explorer(course.collage().image, models)
    explorer._ipython_display_()
    return explorer


def upload(explorer, name, content):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    file["last_modified"] = datetime.datetime.now(datetime.UTC)
    as_in_version_7 = isinstance(explorer.upload.value, dict)
    explorer.upload.set_trait("value", {name: file} if as_in_version_7 else [file])


def test_each_model_starts_at_its_own_threshold(explorer, models):
    for name in "default", "linear", "default":
        explorer.model.value = name
        np.testing.assert_array_equal(
            explorer.found.boxes, models[name].detect(explorer.image).boxes
        )


def test_the_slider_redraws_without_a_scan(explorer, models, shown, monkeypatch):
    expected = models["default"].detect(explorer.image, models["default"].floor)
    explorer.model.value = "linear"
    monkeypatch.delattr(hf.Detector, "detect")
    explorer.model.value = "default"
    explorer.threshold.value = explorer.threshold.min
    np.testing.assert_array_equal(explorer.found.boxes, expected.boxes)
    with_boxes = shown["image/jpeg"]
    explorer.threshold.value = explorer.threshold.max
    assert shown["text/plain"].startswith(f"0 of {len(expected)} boxes")
    assert shown["image/jpeg"] != with_boxes


def test_an_upload_is_set_upright_and_scanned(explorer, shown):
    exif, content = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    Image.fromarray(np.rot90(data.astronaut()[:300])).save(content, "JPEG", exif=exif)
    upload(explorer, "phone.jpg", content.getvalue())
    assert "512×300 px" in shown["text/plain"]
    assert hf.iou(explorer.found.boxes[0], course.photo().boxes).item() > 0.5


def test_a_bad_upload_is_named_and_leaves_the_picture(explorer, shown):
    before = shown["image/jpeg"]
    upload(explorer, "notes.jpg", b"no picture")
    assert shown["text/plain"].startswith("✗ notes.jpg: not a picture")
    assert shown["image/jpeg"] == before


def test_a_refused_scan_says_why_and_shows_no_old_boxes(explorer, shown, monkeypatch):
    monkeypatch.setattr("hogface.vision.pyramid.MAX_PIXELS", 200_000)
    explorer.min_size.value = 18
    assert "would enlarge" in shown["text/plain"]
    assert not len(explorer.found)
    explorer.min_size.value = 72
    assert "searched for faces of 72 to" in shown["text/plain"]


@pytest.mark.parametrize("size", [(1, 1), (3000, 2), (2, 3000)])
def test_a_file_too_small_for_a_face_is_still_shown(models, shown, tmp_path, size):
    Image.new("RGB", size).save(tmp_path / "a.png")
    hf.Explorer(tmp_path / "a.png", models)._ipython_display_()
    assert shown["text/plain"].startswith("0 of 0 boxes")
    assert Image.open(io.BytesIO(shown["image/jpeg"])).width <= widgets.SHOWN[0]


def test_a_function_and_a_detector_with_no_floor_get_sliders_of_their_own(models, shown):
    def find(image):
        return [[10, 10, 50, 50], [60, 60, 90, 90]], [900, 400]

    named = {"linear": models["linear"].but(floor=-np.inf), "mine": find, "broken": lambda _: 1 / 0}
    explorer = hf.Explorer(course.photo().image, named)
    explorer._ipython_display_()
    assert -100 < explorer.threshold.min < -1.5
    explorer.model.value = "mine"
    assert shown["text/plain"].startswith("2 of 2 boxes")
    explorer.threshold.value = 500
    assert explorer.found.scores.tolist() == [900]
    explorer.model.value = "broken"
    assert "ZeroDivisionError" in shown["text/plain"]

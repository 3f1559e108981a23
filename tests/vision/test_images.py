"""Picture files and arrays, from Python."""

from pathlib import Path

import numpy as np
import pytest
from pictures import KINDS, STORED, save_bad_files, save_header_only, save_turned
from PIL import Image

from hogface import HogfaceError, read_colour, read_image
from hogface._support.folders import find_files
from hogface.vision.images import as_grey, picture_size

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


def difference(pixels, picture):
    assert pixels.dtype == np.uint8
    assert pixels.shape == np.shape(picture)
    return np.abs(pixels.astype(int) - np.asarray(picture)).mean()


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp", "heic"])
@pytest.mark.parametrize("orientation", STORED)
def test_every_orientation_comes_out_upright(photo, orientation, suffix):
    small = photo.resize((96, 64))
    name = save_turned(small, orientation, f"a.{suffix}")
    assert picture_size(name) == (64, 96)
    assert difference(read_image(name), small.convert("L")) < 3
    assert difference(read_colour(name), small) < 6


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_file_gives_the_same_grey(photo, name):
    KINDS[name](photo, name)
    assert difference(read_image(name), photo.convert("L")) < 2
    assert read_colour(name).shape == (200, 240, 3)


def test_sixteen_bit_colour_keeps_its_colours(photo):
    KINDS["12-bit-rgb.png"](photo, "a.png")
    assert difference(read_colour("a.png"), photo) == 0


def test_damaged_exif_leaves_the_picture_readable(photo):
    photo.save("a.png", exif=b"Exif\0\0nonsense")
    assert difference(read_image("a.png"), photo.convert("L")) == 0


@pytest.mark.parametrize(
    ("mode", "name", "options"),
    [
        ("RGBA", "a.png", {}),
        ("LA", "a.png", {}),
        ("P", "a.gif", {"transparency": 0}),
        ("RGB", "a.png", {"transparency": (0, 0, 0)}),
    ],
)
def test_transparent_is_white(mode, name, options):
    Image.new(mode, (4, 4)).save(name, **options)
    assert (read_image(name) == 255).all()
    assert (read_colour(name) == 255).all()


def test_half_transparent_black_is_grey():
    assert as_grey(np.array([[[0, 0, 0, 0.5]]])).tolist() == [[127]]


def test_a_bad_file_is_named_with_its_cause(photo):
    for name, cause in save_bad_files(photo).items():
        with pytest.raises(HogfaceError, match=f"^{name}: .*{cause}"):
            read_image(name)


def test_a_200_megapixel_header_is_within_the_limit():
    assert picture_size(save_header_only("a.png", 16_320, 12_240)) == (12_240, 16_320)


@pytest.mark.parametrize(
    "change",
    [
        lambda grey: grey / 255,
        lambda grey: (grey / 255).astype(np.float32),
        lambda grey: grey.astype(np.int64),
        lambda grey: grey.astype(np.uint16) * 257,
        lambda grey: (grey.astype(np.uint16) * 257).astype(">u2"),
        lambda grey: grey[..., None],
        lambda grey: np.dstack([grey] * 3),
        lambda grey: np.dstack([grey] * 3)[..., ::-1] / 255,
        lambda grey: np.dstack([grey, grey, grey, np.full_like(grey, 255)]),
        lambda grey: grey.repeat(2, axis=1)[:, ::2],
        np.asfortranarray,
        lambda grey: Image.fromarray(grey).quantize(method=Image.Quantize.MEDIANCUT),
    ],
)
def test_an_array_equals_its_grey_form(photo, change):
    grey = np.array(photo.convert("L"))
    result = as_grey(change(grey))
    assert difference(result, grey) == 0
    assert result.flags.c_contiguous


def test_an_rgb_array_is_weighted_by_brightness():
    assert as_grey(np.eye(3)[None]).tolist() == [[76, 150, 29]]


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.array([[0.5, np.nan]]), "NaN"),
        (np.array([[0.5, np.inf]]), "infinite"),
        (np.array([[0.0, 200.0]]), "0 to 200 is ambiguous"),
        (np.array([[-1.0, 1.0]]), "-1 to 1 is ambiguous"),
        (np.array([[0, 1000]]), "0 to 1000 is ambiguous"),
        (np.zeros((3, 20, 20), np.uint8), r"not \(3, 20, 20\)"),
        (np.zeros((0, 20), np.uint8), r"not \(0, 20\)"),
        (np.zeros(20), r"not \(20,\)"),
        ("photo.jpg", "photo.jpg: No such file"),
        (["a.jpg", "b.jpg"], "one file's name"),
        ([np.zeros((2, 2)), 1], "unlike things"),
        ((False, None), "None, as from OpenCV"),
        (None, "None, as from OpenCV"),
    ],
)
def test_an_unclear_array_is_refused(array, cause):
    with pytest.raises(HogfaceError, match=cause):
        as_grey(array)


def test_a_folder_gives_its_pictures_in_order_and_once():
    wanted = ["in/b.png", "in/ä 图/My Photo, 1.JPG"]
    others = [".DS_Store", "._x.jpg", "Thumbs.db", "notes.txt", ".cache/a.jpg", "__MACOSX/a.jpg"]
    for path in map(Path, [*wanted, *(f"in/{name}" for name in others)]):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    Path("in/loop").symlink_to(Path("in").absolute())
    assert [path.as_posix() for path in find_files("in")] == wanted

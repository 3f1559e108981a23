"""Pictures that Pillow alone refuses or misreads, and files that are not pictures."""

import io
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import tifffile
from pictures import save_turned
from PIL import Image, ImageOps, PngImagePlugin

from hogface import HogfaceError, read_colour, read_image
from hogface.vision.images import as_grey, picture_size, read_picture

pytestmark = pytest.mark.usefixtures("in_an_empty_folder")


@pytest.fixture
def grey(photo):
    return np.array(photo.convert("L"))


def with_metadata_last(name):
    """Move a PNG's EXIF and text behind its pixels, as ImageMagick writes them."""
    content, chunks, at = Path(name).read_bytes(), [], 8
    while at < len(content):
        chunks.append(content[at : (at := at + 12 + struct.unpack_from(">I", content, at)[0])])
    chunks.sort(key=lambda chunk: {b"eXIf": 1, b"zTXt": 1, b"IEND": 2}.get(chunk[4:8], 0))
    Path(name).write_bytes(content[:8] + b"".join(chunks))
    return name


def test_a_pngs_exif_may_follow_its_pixels(photo, grey):
    with Image.open(save_turned(photo, 6, "a.png")) as stored:
        exif, text = stored.info["exif"], PngImagePlugin.PngInfo()
        text.add_text("Raw profile type exif", f"\nexif\n{len(exif)}\n{exif.hex()}\n", zip=True)
        stored.save("b.png", pnginfo=text, exif=b"")
    for name in map(with_metadata_last, ["a.png", "b.png"]):
        assert picture_size(name) == grey.shape
        assert np.array_equal(read_image(name), grey)
        with Image.open(name) as opened:
            assert np.array_equal(as_grey(opened), grey)


@pytest.mark.parametrize("suffix", ["jpg", "tif", "avif", "heic"])
@pytest.mark.parametrize("orientation", [3, 6])
def test_a_pillow_picture_is_set_upright_once(photo, grey, orientation, suffix):
    name = save_turned(photo, orientation, f"a.{suffix}")
    ways = [lambda p: p, lambda p: p.convert("RGB"), ImageOps.exif_transpose]
    for way in [*ways, lambda _: read_picture(name, "RGB"), lambda _: Path(name)]:
        with Image.open(name) as opened:
            assert np.abs(as_grey(way(opened)).astype(int) - grey).mean() < 3


def test_a_cameras_frame_is_bgr(photo, grey):
    assert np.array_equal(as_grey((True, np.asarray(photo)[..., ::-1])), grey)


@pytest.mark.parametrize("options", [{}, {"progressive": True}, {"restart_marker_rows": 1}])
def test_a_jpeg_may_lack_its_end_marker_but_no_more(photo, options):
    photo.save("whole.jpg", **options)
    content = Path("whole.jpg").read_bytes()
    for lost in (1, 2):
        Path("a.jpg").write_bytes(content[:-lost])
        assert np.abs(read_image("a.jpg").astype(int) - read_image("whole.jpg")).mean() < 0.5
        assert np.array_equal(read_colour("a.jpg"), read_colour("whole.jpg"))
    for share in np.linspace(0.1, 0.98, 12):
        Path("a.jpg").write_bytes(content[: int(share * len(content))])
        with pytest.raises(HogfaceError, match="cut short"):
            read_image("a.jpg")


@pytest.mark.parametrize("ending", [b"\xff\xd9", bytes(200_000)], ids=["marker", "zeros"])
def test_half_a_jpeg_is_refused_however_it_was_ended(photo, ending):
    photo.save("whole.jpg")
    content = Path("whole.jpg").read_bytes()
    for share in np.linspace(0.1, 0.9, 5):
        Path("a.jpg").write_bytes(content[: int(share * len(content))] + ending)
        for read in read_image, read_colour:
            with pytest.raises(HogfaceError, match="cut short"):
                read("a.jpg")


@pytest.mark.parametrize(
    "options", [{}, {"progressive": True}, {"restart_marker_blocks": 1}, {"optimize": True}]
)
def test_a_whole_jpeg_may_end_in_grey_or_be_padded(options):
    random = np.random.default_rng(0)
    for height, width in random.integers(1, 90, (20, 2)):
        pixels = np.full((height, width, 3), 128, np.uint8)
        pixels[: height // 3] = random.integers(0, 256, (height // 3, width, 3))
        Image.fromarray(pixels).save("a.jpg", **options)
        with Image.open("a.jpg") as opened:
            wanted = np.array(opened)
        Path("b.jpg").write_bytes(Path("a.jpg").read_bytes() + bytes(99))
        assert all(np.array_equal(read_colour(name), wanted) for name in ("a.jpg", "b.jpg"))
        assert read_image("a.jpg").shape == (height, width)


def test_a_png_may_hold_megabytes_of_text(photo, grey):
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", "<history/>" * 300_000, zip=True)
    photo.save("a.png", pnginfo=text)
    assert np.array_equal(read_image("a.png"), grey)


@pytest.mark.parametrize(("white", "factor"), [(65535, 257), (65535, 16), (4095, 16)])
def test_white_may_be_zero(grey, white, factor):
    tifffile.imwrite("a.tif", white - grey.astype(np.uint16) * factor, photometric="miniswhite")
    assert np.abs(read_image("a.tif").astype(int) - grey).max() <= 1


@pytest.mark.parametrize("bits", [10, 12])
@pytest.mark.parametrize(
    ("place", "value"),
    [(np.s_[:2, :2], 60000), (np.s_[0], 60000), (np.s_[20:25, 20:25], 65535)],
    ids=["corner", "edge", "blot"],
)
def test_hot_pixels_do_not_darken_the_rest(grey, bits, place, value):
    deep = grey.astype(np.uint16) << (bits - 8)
    deep[5:7, 5:7] = deep[:, 100] = 65535
    deep[place] = value
    Image.fromarray(deep).save("a.png")
    assert np.abs(read_image("a.png").astype(int) - grey).mean() < 1.5


def test_a_colour_ppm_may_hold_12_bits_in_16(photo):
    deep = (np.asarray(photo, np.uint16) * 16).astype(">u2")
    Path("a.ppm").write_bytes(b"P6 %d %d 65535\n" % photo.size + deep.tobytes())
    assert np.abs(read_colour("a.ppm").astype(int) - np.asarray(photo)).max() <= 1


def test_tiffs_that_would_be_misread_are_refused(photo, grey):
    planes = np.moveaxis(np.asarray(photo), 2, 0)
    tifffile.imwrite("8.tif", planes, photometric="rgb", planarconfig="separate")
    assert np.array_equal(read_image("8.tif"), grey)
    deep = planes.astype(np.uint16) * 257
    tifffile.imwrite("16.tif", deep, photometric="rgb", planarconfig="separate")
    tifffile.imwrite("32.tif", grey.astype(np.int32) << 20)
    for name, cause in {"16.tif": "a plane for each colour", "32.tif": "ambiguous"}.items():
        with pytest.raises(HogfaceError, match=cause):
            read_image(name)


def test_each_file_that_is_not_read_is_named_with_its_kind(cli, photo):
    thumbnail = io.BytesIO()
    photo.save(thumbnail, "TIFF", tiffinfo={50706: b"\1\4\0\0"})
    files = {
        "a.dng": (thumbnail.getvalue(), "a camera raw file"),
        "renamed.tif": (thumbnail.getvalue(), "a camera raw file"),
        "b.CR3": (b"\0\0\0\x18ftypcrx ", "a camera raw file"),
        "c.MOV": (b"\0\0\0\x14ftypqt  ", "a video"),
        "video.jpg": (b"\0\0\0\x20ftypisom", "a video"),
        "d.jxl": (b"\xff\x0a", "a JPEG XL picture"),
    }
    for name, (content, _) in files.items():
        Path(name).write_bytes(content)
    photo.save("e.avif")
    result = cli("detect", ".")
    assert result.status == 1 and "e.avif" in result.out
    for name, (_, kind) in files.items():
        assert f"{name}: {kind} is not" in result.err


def test_reading_pictures_changes_nothing_outside_hogface(photo):
    photo.save("a.heic")
    script = """
import warnings, cv2, numba
from PIL import Image, ImageFile, PngImagePlugin
def state():
    limits = Image.MAX_IMAGE_PIXELS, PngImagePlugin.MAX_TEXT_CHUNK, ImageFile.LOAD_TRUNCATED_IMAGES
    return limits, list(warnings.filters), "HEIF" in Image.OPEN
before = state()
import hogface
hogface.read_image("a.heic"), hogface.detect_files, hogface.read_labels, hogface.evaluate
assert state() == before
"""
    subprocess.run([sys.executable, "-c", script], check=True)

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hogface as hf

REFERENCE = np.load(Path(__file__).parents[1] / "reference" / "vlfeat_hog.npz")


def noise(*shape, seed=0):
    return np.random.default_rng(seed).integers(0, 256, shape, np.uint8)


@pytest.mark.parametrize("key", [key for key in REFERENCE if not key.startswith("image/")])
def test_equals_vlfeat(key):
    variant, cell, orientations, name = key.split("/")
    cells = hf.hog(REFERENCE[f"image/{name}"], int(cell[4:]), int(orientations[12:]), variant)
    assert cells.dtype == np.float32
    assert cells.shape == REFERENCE[key].shape
    np.testing.assert_allclose(cells, REFERENCE[key], atol=1e-5)


@pytest.mark.parametrize(
    ("dx", "dy", "bin"), [(1, 0, 0), (0, 1, 4), (-1, 0, 9), (0, -1, 13), (1, 1, 2)]
)
def test_a_ramp_votes_for_its_own_direction(dx, dy, bin):
    y, x = np.mgrid[:30, :30]
    histograms = hf.cell_histograms((128 + dx * x + dy * y).astype(np.uint8), 6)
    expected = np.zeros(18)
    expected[bin] = 36 * 2 * np.hypot(dx, dy) / 255
    np.testing.assert_allclose(histograms[2, 2], expected, atol=1e-5)


def plain_histograms(image, cell, orientations):
    pixels = image / 255
    dx, dy = pixels[1:-1, 2:] - pixels[1:-1, :-2], pixels[2:, 1:-1] - pixels[:-2, 1:-1]
    turns = np.arctan2(dy, dx) % (2 * np.pi) * orientations / np.pi
    votes = np.eye(2 * orientations)[np.ceil(turns - 0.5 - 1e-9).astype(int) % (2 * orientations)]
    down, across = (
        (1 - abs((np.arange(1, n - 1) + 0.5) / cell - 0.5 - np.c_[: (n + cell // 2) // cell])).clip(
            0
        )
        for n in image.shape
    )
    return np.einsum(
        "ry,cx,yxo->rco", down, across, votes * np.hypot(dx, dy)[..., None], optimize=True
    )


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(3, 40), st.integers(3, 40), st.integers(1, 11), st.sampled_from([8, 9, 12]))
def test_histograms_follow_the_definition(height, width, cell, orientations):
    image = noise(height, width)
    expected = plain_histograms(image, cell, orientations)
    np.testing.assert_allclose(hf.cell_histograms(image, cell, orientations), expected, atol=1e-4)


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("hog", [hf.Hog(6), hf.Hog(5, 12, "dalaltriggs")])
def test_patches_are_described_as_pictures_are(hog, order):
    patches = noise(70, 30, 42)
    maps = np.stack([hf.hog(p, hog.cell_size, hog.orientations, hog.variant) for p in patches])
    np.testing.assert_allclose(hog.describe(patches, 0, order), maps.reshape(70, -1), atol=1e-6)
    inner = maps[:, 1:-1, 1:-1].reshape(70, -1)
    np.testing.assert_allclose(hog.describe(patches, 1, order), inner, atol=1e-6)


@pytest.mark.parametrize(
    ("shape", "cells"), [((1, 1), (0, 0)), ((2, 50), (0, 8)), ((3, 3), (1, 1))]
)
def test_tiny_pictures(shape, cells):
    assert hf.hog(noise(*shape)).shape == (*cells, 31)


@pytest.mark.parametrize(
    "bad", [{"cell_size": 0}, {"cell_size": 2.5}, {"orientations": 0}, {"variant": "x"}]
)
def test_bad_parameters_are_named(bad):
    with pytest.raises(hf.HogfaceError, match=next(iter(bad))):
        hf.hog(noise(20, 20), **bad)

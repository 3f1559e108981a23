import dataclasses

import numpy as np
import pytest

import hogface as hf


@pytest.fixture
def mine(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return dataclasses.replace(hf.load("linear"), threshold=12.5)


def test_only_a_model_file_is_replaced(mine, tmp_path):
    (tmp_path / "labels.csv").write_text("image,x0,y0,x1,y1\n")
    np.savez("arrays.npz", description=np.ones(3))
    for file in list(tmp_path.iterdir()):
        before = file.read_bytes()
        with pytest.raises(hf.HogfaceError, match="not replaced"):
            hf.save(mine, file.name)
        assert file.read_bytes() == before
    with pytest.raises(hf.HogfaceError, match="is a folder"):
        hf.save(mine, tmp_path)
    hf.save(hf.load("linear"), "mine.npz")
    hf.save(mine, "mine.npz")
    assert hf.load("mine.npz").threshold == 12.5


def test_a_shipped_name_never_gives_the_wrong_model(mine):
    with pytest.raises(hf.HogfaceError, match=r"accurate\.npz"):
        hf.save(mine, "accurate")
    hf.save(mine, "./accurate")
    assert hf.load("./accurate").threshold == 12.5
    with pytest.raises(hf.HogfaceError, match=r"both.*\./accurate"):
        hf.load("accurate")


def test_swapped_arguments_are_named(mine):
    with pytest.raises(hf.HogfaceError, match="a detector and then a path"):
        hf.save("mine.npz", mine)
    with pytest.raises(hf.HogfaceError, match="name of a file"):
        hf.load(mine)

import numpy as np
import pandas as pd

import hogface as hf
from hogface.showing import plots


def drawn(**columns):
    (axes,) = plots.sweep(pd.DataFrame(columns), "Title").axes
    return axes, [line.get_xydata().tolist() for line in axes.lines]


def test_a_value_that_is_appended_takes_its_place_along_the_line():
    axes, lines = drawn(negatives=[300, 60_000, 1000], AP=[70, 90, 80])
    assert lines == [[[300, 70], [1000, 80], [60_000, 90]]]
    assert (axes.get_xlabel(), axes.get_xscale()) == ("negatives", "log")


def test_the_last_parameter_that_varies_is_the_axis_and_the_others_name_the_lines():
    axes, lines = drawn(variant=list("aabb"), padding=[0, 2, 0, 2], step=1, AP=[1, 2, 3, 4])
    assert lines == [[[0, 1], [2, 2]], [[0, 3], [2, 4]]]
    assert (axes.get_xlabel(), axes.get_xscale()) == ("padding", "linear")


def test_a_window_that_follows_the_cell_size_is_no_axis():
    assert drawn(cell_size=[6, 5], window=[36, 35], AP=[1, 2])[1] == [[[5, 2], [6, 1]]]


def test_a_curve_of_one_point_is_visible_and_the_legend_keeps_off_a_low_one():
    scenes = [hf.Scene("a", np.zeros((99, 99), np.uint8), np.array([[0.0, 0, 9, 9]]))]
    boxes = [[x, 0, x + 9, 9] for x in (0, 20, 40)]
    tied, ranked = (hf.evaluate([(boxes, scores)], scenes) for scores in ([1, 1, 1], [3, 2, 1]))
    for result, marker, beside in (tied, "o", True), (ranked, "None", False):
        (axes,) = plots.precision_recall(result).axes
        assert axes.lines[0].get_marker() == marker
        assert (axes.get_legend().get_window_extent().x0 >= axes.bbox.x1) == beside

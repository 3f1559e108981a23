"""The reader's own features, classifier, sampling, suppression and detector functions."""

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import GaussianNB

import hogface as hf
from hogface import course
from hogface.course.experiments import cache
from hogface.showing import plots
from hogface.showing.plots.style import Plot
from hogface.training.classifiers import fit_scorer

pytestmark = pytest.mark.usefixtures("practice_data_and_an_empty_cache")

QUICK = hf.Recipe(scales=[1, 0.8, 0.6], negatives=6000)
IMAGE = np.random.default_rng(0).integers(0, 256, (83, 101), np.uint8)


def lbp(image, cell_size):
    padded = np.pad(image.astype(int), 1, "edge")
    around = padded[:-2, 1:-1], padded[1:-1, 2:], padded[2:, 1:-1], padded[1:-1, :-2]
    codes = sum((neighbour > image) << bit for bit, neighbour in enumerate(around))
    rows, columns = image.shape[0] // cell_size, image.shape[1] // cell_size
    cells = codes.reshape(rows, cell_size, columns, cell_size, 1) == np.arange(16)
    return np.sqrt(cells.mean(axis=(1, 3)))


def means(image, cell):
    return image.reshape(len(image) // cell, cell, -1, cell).mean(axis=(1, 3))[..., None] / 255


def blocks(image, cell):
    cells = means(image, cell)
    return np.dstack([cells[:-1, :-1], cells[1:, 1:]])


class MeanDifference:
    def fit(self, features, labels):
        faces, others = features[labels > 0].mean(axis=0), features[labels < 0].mean(axis=0)
        self.weights, self.middle = faces - others, (faces + others) / 2

    def decision_function(self, features):
        return ((features - self.middle) @ self.weights).tolist()


def along_the_top(image, count, size, random):
    left = random.integers(0, image.shape[1] - size[0] + 1, count)
    return [(x, 0, x + size[0], size[1]) for x in left]


def best_two(boxes, scores):
    return list(hf.suppress(boxes, scores)[:2][::-1])


PARTS = {
    "features": lbp,
    "classifier": MeanDifference(),
    "sampling": along_the_top,
    "suppression": best_two,
}


@pytest.mark.parametrize("name", PARTS)
def test_a_part_trains_mines_sweeps_and_plots_and_is_never_cached(name):
    recipe = QUICK.but(mining="top", mining_threshold=-1, **{name: PARTS[name]})
    rounds = course.train_in_rounds(recipe)
    assert len(rounds[1].mined) > 0
    table = hf.sweep(recipe, **{name: [PARTS[name]]})
    assert table[name][0] in ("lbp", "MeanDifference", "along_the_top", "best_two")
    assert not cache.cache_folder().exists()
    assert 20 < table.AP[0] != hf.sweep(QUICK, mining="top", mining_threshold=-1).AP[0]
    detector = rounds[-1].detector
    assert len(plots.templates({name: detector}, "", negative=True).axes) == 2
    assert len(plots.pipeline(detector, IMAGE, "").axes) == 5
    with pytest.raises(hf.HogfaceError, match=f"your own {name}"):
        hf.save(detector, cache.cache_folder() / "model.npz")


@pytest.mark.parametrize("features", [means, blocks])
@pytest.mark.parametrize("window", [36, (18, 30)])
def test_a_window_scores_as_its_patch_does(features, window):
    recipe = hf.Recipe(window, features=features, scales=[1], step=2)
    linear = hf.Linear(np.random.default_rng(1).standard_normal(np.prod(recipe.shape), np.float32))
    found = hf.Detector(recipe, linear).candidates(IMAGE, -np.inf)
    rows = hf.examples(recipe, hf.crop(IMAGE, found.boxes, window))[0]
    assert len(found) > 30
    np.testing.assert_allclose(found.scores, linear.decision_function(rows), atol=1e-4)


def test_a_function_is_measured_swept_compared_and_mined_like_its_detector():
    detector = hf.train(QUICK)

    def find(image):
        found = detector.detect(image, detector.floor)
        return found.boxes.tolist()[::-1], found.scores.tolist()[::-1]

    assert hf.measure(find).evaluation.ap == hf.measure(detector).evaluation.ap
    assert hf.sweep({"mine": find, "ours": detector}).AP.nunique() == 1
    assert hf.compare(find, QUICK, seeds=1).mean == 0
    mine, ours = (hf.hard_negatives(d, hf.load_scenes("non-face"), -1) for d in (find, detector))
    np.testing.assert_array_equal(mine.patches, ours.patches)
    assert course.proposal_recall(find, 0).windows < course.proposal_recall(detector, 0).windows
    assert len(plots.precision_recall(hf.measure(find)).axes[0].lines) == 1
    assert plots.overlay(IMAGE, ([[1, 2, 30, 40]], [0.5]), "").axes[0].collections


class Columns(MeanDifference):
    def decision_function(self, features):
        return features[:, :2]


@pytest.mark.parametrize(
    ("part", "words"),
    [
        ({"features": lambda image: image}, r"takes \(image, cell_size\)"),
        ({"features": lambda image, cell: None}, "rows, columns, channels.*not None"),
        ({"features": lambda image, cell: lbp(image, cell).ravel()}, r"shape \(576,\)"),
        ({"features": lambda image, cell: image[..., None]}, r"\(6, 6, 1\), not \(36, 36, 1\)"),
        ({"features": lambda image, cell: np.ones((6, 6, 2))}, r"\(7, 8, 2\), not \(6, 6, 2\)"),
        ({"features": lambda image, cell: means(image, cell) * np.nan}, "NaN"),
        ({"classifier": Columns()}, r"one score for each row"),
        ({"sampling": lambda image: []}, r"takes \(image, count, size, random\)"),
        ({"sampling": lambda image, *_: image[None, :36, :36]}, "x0, y0, x1, y1"),
        ({"sampling": lambda *_: [[50, 50, 36, 36]]}, "x0 < x1"),
        ({"suppression": lambda boxes, scores: (boxes, scores)}, "indices"),
        ({"suppression": lambda boxes, scores: scores > 0}, "indices"),
        ({"suppression": lambda boxes, scores: [len(boxes)]}, "indices"),
    ],
)
def test_a_wrong_part_is_told_what_is_wanted(part, words):
    with pytest.raises(hf.HogfaceError, match=words):
        hf.measure(QUICK.but(**part))


@pytest.mark.parametrize(
    "result", [None, [[0, 0, 9, 9]], ([[0, 0, 9, 9]], [1, 2]), ([[1, 2]], [1])]
)
def test_a_wrong_detector_function_is_told_what_is_wanted(result):
    with pytest.raises(hf.HogfaceError, match=r"must be \(boxes, scores\)"):
        hf.measure(lambda image: result)


def test_sure_probabilities_do_not_tie():
    points = np.random.default_rng(0).normal([[-3]] * 50 + [[3]] * 50).astype(np.float32)
    scorer = fit_scorer(GaussianNB(), points, np.repeat([-1, 1], 50))
    assert (
        np.diff(scorer.decision_function(np.arange(10, 20, dtype=np.float32)[:, None])) > 0
    ).all()
    assert QUICK.but(classifier=GaussianNB()).floor == -np.inf


def test_a_grid_search_serves_as_a_classifier():
    search = GridSearchCV(hf.LinearSvm(), {"lam": [0.01]}, cv=2)
    table = hf.sweep(QUICK, classifier=[search, hf.LinearSvm(0.01)])
    assert table.AP[0] == table.AP[1] > 20


def test_taking_the_classifier_out_again_restores_the_floor():
    assert QUICK.but(classifier=GaussianNB()).but(classifier=None) == QUICK
    assert QUICK.but(floor=0.5).but(classifier=None).floor == 0.5


@pytest.mark.parametrize(
    ("draw", "words"),
    [
        (plots.precision_recall, "what `measure` gives"),
        (plots.recall_against_false, "what `measure` gives"),
        (plots.templates, "no template"),
        (lambda find: plots.pipeline(find, IMAGE), "no template"),
    ],
)
def test_a_plot_that_cannot_use_a_function_says_why(draw, words):
    with pytest.raises(hf.HogfaceError, match=words):
        draw(lambda image: ([], []))


@pytest.mark.parametrize("svm", [hf.LinearSvm(), hf.RbfSvm()])
@pytest.mark.parametrize("classes", [(-1, 1), (1, 2), ("face", "other")])
@pytest.mark.parametrize("scoring", [None, "roc_auc"])
def test_our_svms_can_be_cross_validated(svm, classes, scoring):
    points = np.random.default_rng(0).normal([[-3, 0]] * 30 + [[3, 0]] * 30)
    assert cross_val_score(svm, points, np.repeat(classes, 30), cv=3, scoring=scoring).min() > 0.9


def test_only_a_chapter_stamps_figures_and_only_training_takes_the_practice_share(monkeypatch):
    monkeypatch.setattr(Plot, "stamp", "")
    assert plots.overlay(IMAGE, ([], []), "").get_supxlabel() == ""
    course.begin()
    assert "practice data" in plots.overlay(IMAGE, ([], []), "").get_supxlabel()
    recipe = hf.Recipe(negatives=200)
    assert (len(hf.negative_patches(recipe)), len(course.training_patches(recipe)[1])) == (200, 10)


@pytest.mark.real_data
def test_ten_lines_of_lbp_reach_an_ap_of_55(monkeypatch):
    monkeypatch.undo()
    assert hf.measure(hf.DENSE.but(features=lbp)).evaluation.ap > 55

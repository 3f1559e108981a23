"""scikit-learn's classifiers as stages, and the RBF SVM against scikit-learn's own."""

import numpy as np
import pytest
from sklearn.datasets import make_moons
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import hogface as hf
from hogface.training import classifiers
from hogface.training.classifiers import fit_scorer

POINTS, SIDE = make_moons(300, noise=0.2, random_state=0)
POINTS, SIDE = POINTS.astype(np.float32), 2 * SIDE - 1


@pytest.mark.parametrize("gamma", [0.1, 2, 300])
def test_rbf_svm_equals_scikit_learns(gamma, monkeypatch):
    monkeypatch.setattr(classifiers, "ROWS", 128)
    ours, theirs = hf.RbfSvm(gamma, C=3).fit(POINTS, SIDE), SVC(gamma=gamma, C=3).fit(POINTS, SIDE)
    probes = POINTS + np.float32(0.03)
    assert np.allclose(ours.decision_function(probes), theirs.decision_function(probes), atol=0.01)


def test_default_gamma_is_one_over_the_mean_squared_distance():
    mean = ((POINTS[:, None] - POINTS) ** 2).sum(axis=2).mean()
    assert hf.RbfSvm().fit(POINTS, SIDE).gamma_ == pytest.approx(1 / mean, rel=1e-4)


def test_rbf_svm_refuses_what_it_cannot_do():
    with pytest.raises(hf.HogfaceError, match="above 0"):
        hf.RbfSvm(0).fit(POINTS, SIDE)
    with pytest.raises(hf.HogfaceError, match="at most"):
        hf.RbfSvm().fit(np.tile(POINTS, (100, 1)), np.tile(SIDE, 100))


@pytest.mark.parametrize(
    "classifier", [hf.LinearSvm(), hf.RbfSvm(), LogisticRegression(), DecisionTreeClassifier()]
)
def test_objects_score_over_zero_and_the_original_is_not_fitted(classifier):
    before = dict(vars(classifier))
    scores = fit_scorer(classifier, POINTS, SIDE).decision_function(POINTS)
    assert (np.sign(scores) == SIDE).mean() > 0.8
    assert vars(classifier) == before


def test_the_seed_fills_only_open_random_states():
    def scores(state, seed):
        forest = make_pipeline(RandomForestClassifier(3, random_state=state))
        return fit_scorer(forest, POINTS, SIDE, seed).decision_function(POINTS).tolist()

    assert scores(None, 1) == scores(None, 1) != scores(None, 2)
    assert scores(5, 1) == scores(5, 2)


@pytest.mark.parametrize(
    ("wrong", "says"), [(SVC, "brackets"), ("svm", "brackets"), (LinearRegression(), "cannot rank")]
)
def test_what_is_no_classifier_is_refused(wrong, says):
    with pytest.raises(hf.HogfaceError, match=says):
        fit_scorer(wrong, POINTS, SIDE)

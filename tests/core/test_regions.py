from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logit
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.dataset import Dataset, Roles
from marginlab.document import Document, SampleSpec
from marginlab.frames import PictureRequest, draw
from marginlab.picture import Lattice
from marginlab.populations import sample
from support.drawings import model_of

POINTS = sample(SampleSpec("pinwheel", 0.08, 80, 0))
COARSE = Lattice(Box(-1, 1, -0.8, 1), 400, 360, step=4)


def framed(points=POINTS, focus=(), **model):
    analysis = analyse(Document(points, model=model_of(**model)))
    return draw(analysis, PictureRequest(COARSE, focus=focus))


def samples(lattice):
    return np.stack(np.meshgrid(*lattice.axes()), axis=-1).reshape(-1, 2)


def test_the_regions_are_those_of_scikit_learn():
    shades = framed(kernel="rbf", sigma=0.5).picture.shades
    expected = SVC(gamma=2, tol=1e-8).fit(POINTS.values, POINTS.labels).predict(samples(COARSE))
    assert np.mean(shades.ravel() - 1 != expected) < 1e-3


@pytest.mark.parametrize("strategy", ["one-vs-one", "one-vs-rest", "softmax"])
def test_coarse_borders_run_within_half_a_pixel_of_the_change(strategy):
    frame = framed(method="logistic", kernel="rbf", sigma=0.5, strategy=strategy)
    fit, corners = frame.analysis.fit, np.vstack(frame.picture.outline)
    around = 0.5 * COARSE.pixel * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
    winners = np.array([fit.winners(fit.decision(corners + each)) for each in around])
    assert len(corners) > 50
    assert np.ptp(winners, axis=0).all()


def test_each_border_is_traced_once():
    corners = 0.5 * np.array([(0, 1), (-(0.75**0.5), -0.5), (0.75**0.5, -0.5)])
    paths = framed(Dataset.of(corners, [0, 1, 2]), method="logistic").picture.outline
    length = sum(np.hypot(*np.diff(path, axis=0).T).sum() for path in paths)
    assert length == pytest.approx(0.8 + 2 / 0.75**0.5, abs=0.05)  # three rays from the origin


def test_a_pair_in_focus_is_the_fit_to_its_own_points():
    focused = framed(focus=(1, 3)).focused
    own = POINTS.only(np.isin(POINTS.labels, (1, 3)))
    expected = SVC(kernel="linear", tol=1e-9).fit(own.values, own.labels == 1)
    assert focused.analysis.document.points == own
    for level in (-1, 0, 1):
        on_line = expected.decision_function(np.vstack(focused.picture.contours[level]))
        assert on_line == pytest.approx(level, abs=1e-4)
    assert framed(focus=(1,)).focused is None


def test_a_softmax_class_in_focus_has_contours_of_its_chance():
    contours = framed(focus=(2,), method="logistic").focused.picture.contours
    expected = LogisticRegression(C=1 / np.log(2), tol=1e-10).fit(POINTS.values, POINTS.labels)
    chances = expected.predict_proba(np.vstack(contours[logit(0.25)]))[:, 2]
    assert chances == pytest.approx(0.25, abs=1e-3)


def test_regions_on_a_slice():
    table = Dataset.of(np.column_stack([POINTS.labels % 2, POINTS.values]), POINTS.labels)
    frame = framed(replace(table, roles=Roles(2, 1, (0, 1, 2))), kernel="rbf", sigma=0.5)
    fit, (across, up) = frame.analysis.fit, samples(COARSE).T
    inputs = np.column_stack([np.full_like(up, np.median(table.values[:, 0])), up, across])
    assert np.array_equal(frame.picture.shades.ravel() - 1, fit.winners(fit.decision(inputs)))

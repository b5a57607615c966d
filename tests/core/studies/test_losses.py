import numpy as np
import pytest
from sklearn.metrics import hinge_loss, log_loss

from marginlab.analysis import analyse
from marginlab.studies.losses import losses
from support.scenes import sampled


def test_the_points_lie_on_the_loss_curves():
    analysis = analyse(sampled("overlapping-blobs", theta=0.2))
    found, fit = losses(analysis), analysis.solution
    curves = {curve.title: curve for curve in found.curves}
    assert [title for title, curve in curves.items() if curve.minimised] == ["Hinge"]
    assert curves["0-1"].mean == analysis.scores.train
    assert curves["Hinge"].mean == pytest.approx(hinge_loss(fit.y, fit.values))
    chances = 1 / (1 + np.exp(-fit.values))
    assert curves["Logistic"].mean == pytest.approx(log_loss(fit.y, chances) / np.log(2))
    for curve in found.curves:
        assert np.interp(found.places, *curve.path.T) == pytest.approx(curve.at_points, abs=1e-3)
    within = np.sum(fit.y * fit.values / np.linalg.norm(fit.w) <= 0.2)
    assert found.distribution.text.startswith(f"{within} of 50 points")
    assert np.interp(0.2, *found.distribution.steps.T) == pytest.approx(within / 50)

"""The ν methods in the real window."""

import numpy as np
import pytest

from marginlab.document import Scene
from marginlab.solvers.fit import fit
from marginlab.solvers.solution import BOUNDED
from support.scenes import sampled


@pytest.mark.parametrize("method", ["nu-svm", "one-class"])
def test_it_follows_a_drag(ui, method):
    ui.show(Scene(sampled("moons", 40, method=method, kernel="rbf", sigma=0.4, nu=0.3)))
    before = ui.solution
    held = ui.xy[before.support[0]]
    ui.drag(tuple(held), tuple(0.6 * held))
    ui.settle()
    after = ui.solution
    assert after.status == "optimal" and after.objective != before.objective
    assert after.values == pytest.approx(fit(after.X, after.y, after.model).values, abs=1e-7)
    assert np.count_nonzero(after.kinds == BOUNDED) <= 0.3 * 40 <= len(after.support)


def test_a_view_that_needs_labels_says_so(ui):
    ui.show(Scene(sampled("moons", 14, method="one-class", kernel="rbf")))
    view = ui.open_view("losses")
    ui.settle()
    assert "needs labels" in repr(view.current_figures())

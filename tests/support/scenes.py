"""Short ways to make documents."""

from dataclasses import replace

import numpy as np

from marginlab import guarantee
from marginlab.dataset import Dataset
from marginlab.document import Document, SampleSpec
from marginlab.populations import POPULATIONS
from marginlab.solvers.bounds.settings import SETTINGS, BoundSettings
from marginlab.solvers.model import Model
from support.drawings import model_of


def changed(document, **settings):
    """With fields of the model or of the bound settings replaced. `C=` sets the strength so."""
    if "C" in settings:
        settings |= {"parametrisation": "C", "strength": settings.pop("C")}
    bounds = {name: settings.pop(name) for name in list(settings) if name in SETTINGS}
    return replace(
        document,
        model=model_of(document.model, **settings),
        bounds=replace(document.bounds, **bounds),
    )


def drawn(rows, **settings):
    """Rows of x, y, label; or of x, y for regression."""
    rows = np.array(rows, dtype=float)
    labelled = rows.shape[1] == 3
    model = Model() if labelled else Model(task="regress", method="ridge")
    points = Dataset.from_signs(rows[:, :2], rows[:, 2] if labelled else 1.0)
    return changed(Document(points=points, model=model, bounds=BoundSettings()), **settings)


def sampled(name="moons", size=50, seed=1, noise=None, test_size=0, **settings):
    noise = POPULATIONS[name].noise if noise is None else noise
    spec = SampleSpec(name, noise, size, seed, test_size=test_size)
    return guarantee.draw(changed(Document(), **settings), spec)


class Cancelled(Exception):
    pass


def cancel_after(calls):
    """A Progress that gives up at a later call."""
    left = iter(range(calls))

    def progress(share):
        assert 0 <= share <= 1
        if next(left, None) is None:
            raise Cancelled

    return progress

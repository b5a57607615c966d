"""marginlab.load: the built-in data sets."""

import numpy as np

from marginlab import lessons
from marginlab.api.arguments import Labels
from marginlab.solvers.arrays import Floats


def load(name: str) -> tuple[Floats, Labels]:
    """X (n, d) and y (n,) of "penguins", "iris", "wine" or "engel".

    X has every input. y holds the names of the classes, or a regression's targets.
    """
    known = lessons.data_sets()
    if not isinstance(name, str) or name not in known:
        raise ValueError(f"name must be one of {', '.join(known)}, not {name!r}")
    document = known[name].scene().document
    points = document.points
    if document.model.task == "regress":
        X, y = points.problem("regress")
        return X.copy(), y.copy()
    return points.values.copy(), np.array(points.classes)[points.labels]

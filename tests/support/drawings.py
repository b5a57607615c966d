"""Small sets of points, ordinary and degenerate, and the models to run over them."""

from dataclasses import replace

import numpy as np
from hypothesis import strategies as st

from marginlab.solvers.fit import METHODS, all_parameters
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.model import Model

EVERY_MODEL = [
    Model(task=method.default_task, method=method.name, kernel=kernel.name, offset=offset)
    for method in METHODS.values()
    for kernel in KERNELS.values()
    for offset in (True, False)
    if (method.takes_kernels or kernel.explicit) and (offset or not method.fits_margin)
]

DEGENERATE = {
    "two points": ([[0, 0], [2, 0]], [-1, 1]),
    "duplicates": ([[0, 1], [0, 1], [0, 1], [2, 3], [2, 3]], [-1, -1, -1, 1, 1]),
    "a conflict": ([[0, 0], [1, 0], [1, 0], [2, 1]], [-1, -1, 1, 1]),
    "one spot": ([[1, 1], [1, 1], [1, 1]], [-1, 1, 1]),
    "the origin": ([[0, 0], [0, 0]], [-1, 1]),
    "a vertical line": ([[1, 0], [1, 1], [1, 2], [1, 3]], [-1, -1, 1, 1]),
    "a slanted line": ([[0.1 * i, 0.3 * i] for i in range(6)], [-1, 1, -1, 1, 1, 1]),
    "xor": ([[0, 0], [1, 1], [0, 1], [1, 0]], [-1, -1, 1, 1]),
    "a lattice": ([[i, j] for i in range(4) for j in range(4)], [-1] * 8 + [1] * 8),
}


def label(model):
    return f"{model.method}-{model.kernel}" + ("" if model.offset else "-no-offset")


def moons(n, noise=0.3, seed=0):
    random = np.random.default_rng(seed)
    y, angles = np.resize([1.0, -1.0], n), random.uniform(0, np.pi, n)
    arcs = np.column_stack([np.cos(angles) - 0.5, np.sin(angles) - 0.25])
    return arcs * y[:, None] + noise * random.normal(size=(n, 2)), y


def problem(model, xy, labels):
    """X and y as the window would pose them."""
    xy = np.array(xy, dtype=float)
    if model.task == "regress":
        return xy[:, :1], xy[:, 1]
    if not METHODS[model.method].labelled:  # it parts the points from the origin
        return xy + 2, np.ones(len(xy))
    return xy, np.array(labels, dtype=float)


@st.composite
def drawings(draw):
    """Points on a coarse lattice, where ties abound, at any scale and distance."""
    spot = st.tuples(st.integers(-3, 3), st.integers(-3, 3))
    xy = np.array(draw(st.lists(spot, min_size=2, max_size=12)), dtype=float)
    labels = [-1, 1] + [draw(st.sampled_from([-1, 1])) for _ in xy[2:]]
    if draw(st.booleans()):
        xy[:, 1] = draw(st.sampled_from([0.0, 1.0, -0.3])) * xy[:, 0]
    scale = draw(st.sampled_from([1.0, 1e-6, 1e-3, 1e3, 1e6]))
    distance = draw(st.sampled_from([0.0, 10.0, 1e6]))
    return (xy + distance) * scale, labels


@st.composite
def slider_ends(draw, method, box, highest_degree=10):
    """A model of this method with each slider at an end or in the middle."""
    strengths = [1.0, 1e-6, 1e4] + [0.0] * method.allows_zero
    degree = draw(st.sampled_from([1, 2, 3, highest_degree]))
    return model_of(
        task=method.default_task,
        method=method.name,
        kernel=draw(st.sampled_from(list(KERNELS))),
        sigma=box * draw(st.sampled_from([1 / 6, 0.01, 10.0])),
        degree=degree,
        coef0=draw(st.sampled_from([1.0, 0.0])),
        features=degree,
        strength=draw(st.sampled_from(strengths)),
        offset=draw(st.booleans()),
        standardize=draw(st.sampled_from([False, False, False, True])),
    )


def model_of(base=None, **settings):
    """A model from its fields and the numbers of its kernel and loss, all as keywords."""
    model, parameters = base or Model(), all_parameters()
    for name in settings.keys() & parameters.keys():
        model = model.with_value(parameters[name], settings.pop(name))
    return replace(model, **settings)

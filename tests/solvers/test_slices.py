import numpy as np
import pytest

from marginlab.solvers.fit import fit
from marginlab.solvers.model import Model
from marginlab.solvers.slices import Slice

XS, YS = np.linspace(-2, 3, 7), np.linspace(4, 9, 5)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("kernel", "params"),
    [
        ("linear", {}),
        ("linear", {"features": 3}),
        ("poly", {"degree": 4, "coef0": 0.5}),
        ("rbf", {"sigma": 3.0}),
        ("laplacian", {"sigma": 3.0}),
    ],
)
def test_a_slice_is_the_whole_function_at_its_places(kernel, params, standardize):
    random = np.random.default_rng(0)
    X = random.normal(size=(30, 4)) * (1, 2, 0.5, 1) + (0, 6, 1, 0)
    model = Model(method="ridge", kernel=kernel, params=params, standardize=standardize)
    solution = fit(X, np.sign(X[:, 0] * X[:, 3] + 0.1), model)
    row = np.array([0.3, 5.0, 1.2, -0.4])
    for function in (solution.function, solution.term(3)):
        for axes in ((3, 1), (0, None), (None, 1), (None, None)):
            expected = np.empty((len(YS), len(XS)))
            for j, i in np.ndindex(expected.shape):
                place = dict(zip(axes, (XS[i], YS[j]), strict=True))
                z = [place.get(k, value) for k, value in enumerate(row)]
                expected[j, i] = function.decision(np.array([z]))[0]
            found = Slice(row, axes).through(function).grid(XS, YS)
            np.testing.assert_allclose(found, expected, atol=1e-9 * np.abs(expected).max())

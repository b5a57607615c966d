"""Every bound, on small degenerate drawings at all scales and at the ends of every slider."""

import json
import pickle
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marginlab import sliders
from marginlab.analysis import analyse
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.extras import extras
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.settings import DELTA, NORM_BOUND, THETA
from marginlab.solvers.fit import METHODS
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.model import Model
from support.effort import cases
from support.scenes import changed, sampled

SEEDED = settings(derandomize=True, deadline=None, database=None, max_examples=cases(80, 400))
LATTICE_ROWS = st.lists(
    st.tuples(st.integers(-2, 2), st.integers(-1, 1), st.sampled_from([-1, 1])), max_size=9
)


@st.composite
def documents(draw):
    def at_an_end(parameter, document, usual=None):
        stops = sliders.positions(parameter, document)
        value = draw(st.sampled_from([usual, stops[0], stops[-1]]))
        return document if value is None else sliders.with_value(parameter, document, value)

    rows = np.array(draw(LATTICE_ROWS), dtype=float).reshape(-1, 3)
    scale, shift = draw(st.sampled_from([1, 1e-6, 1e6])), draw(st.sampled_from([0, 1e4]))
    points = Dataset.from_signs((rows[:, :2] + shift) * scale, rows[:, 2])
    method = draw(st.sampled_from(list(METHODS.values())))
    kernel = draw(st.sampled_from(list(KERNELS.values())))
    model = Model(
        draw(st.sampled_from(method.tasks)),
        method.name,
        kernel.name,
        offset=draw(st.booleans()),
        standardize=draw(st.booleans()),
    )
    document = Document(points, points.only(np.arange(len(points)) % 3 == 0), model=model)
    parametrisation = (
        [draw(st.sampled_from(method.parametrisations))] if method.parametrisations else []
    )
    for parameter in (*kernel.parameters, *parametrisation, DELTA, NORM_BOUND, THETA):
        document = at_an_end(parameter, document)
    return document


@SEEDED
@given(documents())
def test_a_bound_is_a_finite_sum_above_the_training_error_or_has_a_reason(document):
    analysis = analyse(document)
    json.dumps([bound.as_json() for bound in analysis.bounds.values()], allow_nan=False)
    assert not analysis.guarantee_status.guarantee
    for name, bound in analysis.bounds.items():
        assert analysis.statement(name).endswith(".")
        assert (bound.value is None) != (bound.reason is None)
        if bound.value is not None:
            seen = analysis.scores.test if name == "holdout" else analysis.scores.train
            assert set(bound.terms) == set(BOUNDS[name].terms)
            assert min(bound.terms.values()) >= -1e-12
            assert sum(bound.terms.values()) == pytest.approx(bound.value)
            assert bound.value >= seen * (1 - 1e-9)


@settings(SEEDED, max_examples=cases(30, 160))
@given(documents())
def test_every_chain_rises(document):
    found = pickle.loads(pickle.dumps(extras(analyse(document))))
    for each in found.complexities:
        for chain in (each.plain, each.absolute):
            assert -1e-9 * chain.trace <= chain.empirical <= chain.trace
            assert chain.trace <= chain.worst_case * (1 + 1e-9) < np.inf


@settings(SEEDED, max_examples=cases(30, 160))
@given(documents())
def test_more_confidence_never_lowers_a_bound(document):
    loose, strict = (analyse(changed(document, delta=delta)).bounds for delta in (0.2, 0.01))
    for name, bound in loose.items():
        assert bound.value is None or strict[name].value >= bound.value * (1 - 1e-9)


@pytest.mark.parametrize("scale", [1e-6, 1e6])
@pytest.mark.parametrize("offset", [True, False])
def test_bounds_do_not_depend_on_the_unit_of_length(scale, offset):
    document = replace(sampled("overlapping-blobs", 80, offset=offset), provenance=None)
    points = Dataset.from_signs(document.points.values * scale, document.points.signs)
    stretched = analyse(changed(replace(document, points=points), strength=scale**2)).bounds
    for name, bound in analyse(document).bounds.items():
        assert stretched[name].value == (bound.value and pytest.approx(bound.value, rel=1e-6))

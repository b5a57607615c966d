from dataclasses import replace

import numpy as np
import pytest

from marginlab.analysis import analyse
from marginlab.solvers.kernels import SIGMA
from marginlab.studies import edits
from support.scenes import sampled


def test_keeping_the_support_vectors_keeps_the_fit_even_with_gamma_held():
    document = sampled(noise=0.2, kernel="rbf", parametrisation="reg_gamma", strength=0.001)
    before = analyse(
        replace(document, provenance=None, model=document.model.with_value(SIGMA, None))
    )
    after = analyse(edits.only_support_vectors(before))
    assert len(after.document.points) == len(before.solution.support) < 40
    assert after.solution.decision(document.points.values) == pytest.approx(before.solution.values)
    with pytest.raises(ValueError, match="SVM"):
        edits.only_support_vectors(analyse(sampled(method="fisher")))


def test_test_points_move_with_the_rest():
    document = sampled(test_size=10)
    moved = edits.scaled(edits.centred(edits.shifted(document, 5, -3)), 2, 3)
    mean = document.points.values.mean(axis=0)
    assert moved.points.values == pytest.approx((document.points.values - mean) * [2, 3])
    assert moved.test.values == pytest.approx((document.test.values - mean) * [2, 3])


@pytest.mark.parametrize("factor", [0, 1e308, float("nan")])
def test_a_scale_that_would_lose_the_points_is_refused(factor):
    with pytest.raises(ValueError, match="points"):
        edits.scaled(edits.shifted(sampled(), 10, 10), factor)


def test_a_split_loses_no_point_and_depends_on_its_seed():
    document = replace(sampled(size=100), provenance=None)
    split = edits.split(document, 0.3, seed=4)
    assert (len(split.points), len(split.test)) == (70, 30)
    assert split == edits.split(document, 0.3, seed=4) != edits.split(document, 0.3, seed=5)
    rejoined = edits.split(split, 0).points
    assert np.array_equal(
        np.unique(rejoined.values, axis=0), np.unique(document.points.values, axis=0)
    )

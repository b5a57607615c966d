import pickle
from dataclasses import replace

import numpy as np
import pytest

from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.picture import Lattice
from marginlab.studies.repeat import repeat, samples, tally
from support.scenes import Cancelled, cancel_after, drawn, sampled

LATTICE = Lattice(Box(-1, 1, -1, 1), 600, 600)


def test_each_repeat_draws_the_boundary_of_its_own_sample():
    document = sampled(kernel="rbf", C=10)
    found = repeat(document, LATTICE, times=5)
    assert len(set(found.true_errors)) > 1
    assert len(pickle.dumps(found)) < 40_000
    for paths, sample in zip(found.outlines, samples(document, 5), strict=True):
        assert analyse(sample).solution.decision(np.vstack(paths)) == pytest.approx(0, abs=0.01)


def test_the_witness_is_tried_on_the_first_fifty_samples():
    *others, witness = repeat(sampled(size=20), times=52).tallies
    assert (witness.name, witness.applied, witness.broken) == ("witness", 50, 0)
    assert {each.applied for each in others} == {52}


def test_a_bound_is_called_broken_only_beyond_the_true_errors_precision():
    values = np.array([0.1, 0.195, 0.205, 0.3, np.nan])
    found = tally("x", "X", values, np.full(5, 0.2), np.full(5, 0.01))
    assert found.text == "broken 1 of 4 times, and 2 too close to call"


def test_repeats_without_a_fit_are_counted():
    found = repeat(sampled("xor", 60, method="hard-svm"), times=3)
    assert found.tallies == ()
    assert "3 of the samples admitted no fit" in found.note
    with pytest.raises(ValueError, match="population"):
        repeat(drawn([[0, 0, 1]]))


def test_it_can_be_cancelled():
    with pytest.raises(Cancelled):
        repeat(sampled(), LATTICE, cancel_after(5))


@pytest.mark.parametrize(
    ("name", "settings", "leading"),
    [
        ("moons", {"method": "nu-svm", "kernel": "rbf", "class_weights": (1, 3)}, "pac-bayes"),
        ("three-blobs", {"method": "one-class", "kernel": "rbf"}, "compression"),
    ],
)
def test_it_tallies_the_bounds_that_are_proved_for_a_fresh_sample(name, settings, leading):
    weights = settings.pop("class_weights", ())
    document = sampled(name, **settings)
    document = replace(document, model=replace(document.model, class_weights=weights))
    painted = replace(document, points=document.points.reweighted(np.arange(5), 4.0))
    found, fresh = repeat(painted, times=2, witnessed=0), analyse(next(samples(painted, 1)))
    proved = {name for name, bound in fresh.bounds.items() if bound.value is not None}
    assert {each.name for each in found.tallies} == proved
    assert found.leading == leading in proved


def test_three_classes_are_refused_by_name():
    with pytest.raises(ValueError, match="two classes"):
        repeat(sampled("three-blobs"), times=1)

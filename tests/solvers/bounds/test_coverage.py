"""On fresh samples no bound fails more often than δ allows, and a wrong one is caught."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import stats

from marginlab.analysis import analyse
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.compression import risk
from marginlab.solvers.solution import FREE
from marginlab.studies.repeat import repeat, samples, tally
from support.effort import cases
from support.scenes import sampled

TIMES, WITNESSED = cases(40, 100), cases(6, 50)
SMALL_C = sampled("overlapping-blobs", 100, C=0.1)
SETTINGS = {
    "small C": SMALL_C,
    "rbf with test points": sampled("moons", 50, test_size=60, kernel="rbf", sigma=0.3, C=10),
    "hard margin, large δ": sampled("blobs", 20, method="hard-svm", delta=0.3),
    "overfitted": sampled("overlapping-blobs", 40, kernel="rbf", sigma=0.1, C=1000),
    "no offset": sampled("blobs", 1000, method="logistic", offset=False, strength=250),
    "regression": sampled("sine", 30, features=5, strength=0.1),
}


def too_often(found, delta):
    """Whether a limit that fails with chance δ would fail so often in under 1 run in 1,000."""
    return stats.binom.sf(found.broken - 1, found.applied, delta) < 1e-3


@cache
def run_of(setting):
    return repeat(SETTINGS[setting], times=TIMES, witnessed=WITNESSED)


@pytest.mark.parametrize("setting", SETTINGS)
def test_no_bound_is_broken_too_often(setting):
    run = run_of(setting)
    assert len(run.true_errors) > 0.95 * TIMES
    assert [each.name for each in run.tallies if too_often(each, run.delta)] == []


@pytest.mark.parametrize("setting", SETTINGS)
def test_there_are_enough_witnesses_to_catch_a_wrong_one(setting):
    run = run_of(setting)
    (witness,) = (each for each in run.tallies if each.name == "witness")
    assert too_often(replace(witness, broken=witness.applied), run.delta)


def test_every_bound_was_put_to_the_test():
    assert {each.name for name in SETTINGS for each in run_of(name).tallies} == set(BOUNDS)


def test_counting_only_free_support_vectors_is_caught():
    run = run_of("small C")
    free = [np.sum(analyse(each).solution.kinds == FREE) for each in samples(SMALL_C, TIMES)]
    wrong = np.array([risk(int(k), 100, run.delta) for k in free])
    assert too_often(tally("free", "Free", wrong, run.true_errors, run.precisions), run.delta)


def test_the_training_error_is_caught():
    assert too_often(run_of("overfitted").training, 0.05)


def test_the_test_error_without_its_confidence_term_is_caught():
    document, run = SETTINGS["rbf with test points"], run_of("rbf with test points")
    wrong = np.array([analyse(each).scores.test for each in samples(document, TIMES)])
    assert too_often(tally("test", "Test", wrong, run.true_errors, run.precisions), run.delta)

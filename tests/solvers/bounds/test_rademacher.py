"""The Rademacher chains against brute force."""

import itertools
import tracemalloc

import numpy as np
import pytest
from sklearn.metrics.pairwise import laplacian_kernel, polynomial_kernel, rbf_kernel
from threadpoolctl import threadpool_limits

from marginlab.analysis import analyse
from marginlab.extras import extras, unit_ball
from marginlab.solvers.bounds.rademacher import signs
from support.scenes import drawn, sampled

GRAMS = {
    "linear": lambda X: X @ X.T,
    "poly": lambda X: polynomial_kernel(X, degree=3, gamma=1, coef0=1),
    "rbf": lambda X: rbf_kernel(X, gamma=0.5 / 0.1**2),
    "laplacian": lambda X: laplacian_kernel(X, gamma=1 / 0.1),
}


def all_signs(n):
    return np.array(list(itertools.product([-1.0, 1.0], repeat=n)))


def best_fits(s, gram):
    return np.sqrt(np.maximum((s @ gram * s).sum(axis=1), 0)) / len(gram)


def chains(document):
    return {each.title: each for each in extras(analyse(document)).complexities}


@pytest.mark.parametrize("kernel", GRAMS)
def test_l2_ball_is_exact_for_few_points(kernel):
    document = sampled(size=11, kernel=kernel, sigma=0.1)
    chain = unit_ball(analyse(document))
    assert chain.exact
    assert chain.standard_error == 0
    truth = best_fits(all_signs(11), GRAMS[kernel](document.points.values)).mean()
    assert chain.empirical == pytest.approx(truth, rel=1e-9)


@pytest.mark.parametrize("kernel", GRAMS)
@pytest.mark.parametrize("size", [17, 700])
def test_l2_ball_is_within_its_standard_error_for_many(kernel, size):
    document = sampled("checkerboard", size, kernel=kernel, sigma=0.1)
    chain = unit_ball(analyse(document))
    s = np.random.default_rng(0).choice([-1.0, 1.0], (6000, size))
    draws = best_fits(s, GRAMS[kernel](document.points.values))
    error = np.hypot(chain.standard_error, draws.std() / np.sqrt(len(draws)))
    assert not chain.exact
    assert abs(chain.empirical - draws.mean()) < 4 * error < 0.05 * chain.empirical
    assert chain.trace / np.sqrt(2) < chain.empirical < chain.trace <= chain.worst_case
    assert unit_ball(analyse(document)) == chain


def test_l1_ball_and_the_two_conventions():
    document = sampled(size=10, features=2, norm_bound=3.0)
    x, y = document.points.values.T
    features = np.column_stack([x, y, x * x, x * y, y * y])
    found = chains(document)["l1 ball"]
    truth = 3 * np.abs(all_signs(10) @ features).max(axis=1).mean() / 10
    assert found.plain.empirical == pytest.approx(truth)
    assert found.absolute.empirical == pytest.approx(2 * truth)
    assert found.plain.worst_case == pytest.approx(3 * np.sqrt(2 * np.log(10) / 10))


def test_squared_class_worked_example():
    # A Laplacian kernel this narrow makes the two points orthonormal.
    document = drawn([[0, 1], [1, -1]], kernel="laplacian", sigma=0.001, offset=False, norm_bound=1)
    found = chains(document)["Squared loss"]
    assert found.absolute.empirical == pytest.approx(4.5793089)
    assert 2 * found.plain.empirical == pytest.approx(3.0793089)


def test_squared_class_against_a_search_of_the_disc():
    document = sampled("sine", 7, norm_bound=1.5)
    x, y = document.points.values.T
    radii, angles = np.meshgrid(np.linspace(0, 1.5, 60), np.linspace(0, 2 * np.pi, 700))
    slopes, offsets = (radii * np.cos(angles)).ravel(), (radii * np.sin(angles)).ravel()
    sums = all_signs(7) @ (y[:, None] - np.outer(x, slopes) - offsets) ** 2 / 7
    found = chains(document)["Squared loss"]
    assert found.plain.empirical == pytest.approx(sums.max(axis=1).mean(), rel=1e-3)
    assert found.absolute.empirical == pytest.approx(2 * np.abs(sums).max(axis=1).mean(), rel=1e-3)
    for chain in (found.plain, found.absolute):
        assert chain.empirical < chain.trace < chain.worst_case


def test_each_norm_pair_pays_root_d_in_the_others_setting():
    analysis = analyse(sampled("blobs", 100, features=2))
    l2, l1 = extras(analysis).norm_pairs
    w, corners = analysis.solution.w, np.sqrt(2 * np.log(10))
    assert (l2.own, l2.borrowed) == pytest.approx(
        np.linalg.norm(w) * np.sqrt(5) / 10 * np.array([1, np.sqrt(5) * corners])
    )
    assert (l1.own, l1.borrowed) == pytest.approx(
        np.abs(w).sum() / 10 * np.array([corners, np.sqrt(5)])
    )


def test_signs_are_fair_and_do_not_depend_on_the_block():
    block = signs(130, 0, 400)
    assert np.array_equal(block[123:125], signs(130, 123, 2))
    assert abs(block.mean()) < 0.02


def test_memory_is_bounded_for_a_kernel_of_high_rank():
    analysis = analyse(
        drawn([[x, x * x % 1, 1] for x in np.linspace(0, 9, 45_000)], kernel="laplacian")
    )
    tracemalloc.start()
    with threadpool_limits(1):
        chain = unit_ball(analysis)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 200e6
    assert chain.trace / np.sqrt(2) < chain.empirical <= chain.trace

import itertools
from dataclasses import replace

import numpy as np
import pytest

from marginlab.analysis import analyse
from marginlab.studies.proofs.largest_gap import largest_gap, mcdiarmid, resampled
from marginlab.studies.proofs.pool import pool_of
from support.scenes import sampled

CLASSES = [("overlapping-blobs", name) for name in ("directions", "lines", "ball")]
CLASSES.append(("line", "squared"))


def error(points, line):
    return np.mean(points.signs * (points.values @ line[:2] + line[2]) <= 0)


@pytest.mark.parametrize(("name", "offset"), [("directions", False), ("lines", True)])
def test_the_gaps_are_those_of_the_lines_drawn(name, offset):
    document = sampled("overlapping-blobs", offset=offset)
    analysis, population = analyse(document), pool_of(document, name).points
    found = largest_gap(analysis, name)
    for gap in (found.largest, found.fit):
        line = found.functions.line(gap.member)
        assert gap[1:] == pytest.approx((error(population, line), error(document.points, line)))
    assert found.is_own_fit
    assert line[:2] @ analysis.solution.w > 0.99 * analysis.solution.norm_w
    assert found.fit.size < found.largest.size == pytest.approx(found.value)


def test_a_fit_outside_the_class_gives_way_to_the_best_in_it():
    found = largest_gap(analyse(sampled(kernel="rbf")))
    assert not found.is_own_fit and found.fit.sample == found.sample.min()


@pytest.mark.parametrize(("population", "name"), CLASSES)
def test_one_point_moves_the_gap_within_the_corridor(population, name):
    document, random = sampled(population, 20), np.random.default_rng(0)
    start, moves = largest_gap(analyse(document), name).value, []
    for index in range(20):
        points = document.points.moved([index], random.uniform(-1.5, 1.5, 2))
        found = largest_gap(analyse(replace(document, points=points)), name, document.points)
        corridor = found.corridor
        assert corridor.moved == index and corridor.centre == pytest.approx(start)
        assert corridor.lows[index] - 1e-9 <= found.value <= corridor.highs[index] + 1e-9
        reach = max(corridor.highs.max() - start, start - corridor.lows.min())
        assert reach <= corridor.width + 1e-9
        moves.append(abs(found.value - start) / corridor.width)
    assert max(moves) > 0.15


def test_the_tail_is_under_mcdiarmids_and_narrows_with_n():
    pool = pool_of(sampled("overlapping-blobs"), "lines")
    gaps, t = resampled(pool, 50, False).gaps, np.array([0.05, 0.1])
    shares = np.mean(gaps[:, None] - gaps.mean() >= t, axis=0)
    assert shares[0] == pytest.approx(0.090, abs=0.025) and shares[1] < 0.015
    assert mcdiarmid(t, 50, 1.0) == pytest.approx([0.779, 0.368], abs=5e-4)
    assert resampled(pool, 200, False).gaps.std() == pytest.approx(gaps.std() / 2, rel=0.2)


def test_the_complexity_is_near_that_over_all_signs_and_its_bound_holds():
    document = sampled("overlapping-blobs", 10)
    found = largest_gap(analyse(document), "ball", None, 10, True)
    signs = np.array(list(itertools.product((-1, 1), repeat=10)))
    exact = np.linalg.norm(signs @ document.points.values, axis=1).mean() / 10
    assert found.complexity == pytest.approx((exact, 2 * exact), rel=0.15)
    fresh = found.resampled
    bounds = fresh.bounds(True, 0.05)
    assert bounds - fresh.r_hat == pytest.approx(3 * 8**0.5 * np.sqrt(np.log(40) / 20))
    assert (bounds > fresh.gaps[: len(bounds)]).all()

import hashlib
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from marginlab import populations, sliders
from marginlab.analysis import analyse
from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import SampleSpec
from marginlab.populations import POPULATIONS, sample
from marginlab.populations.floor import floor
from marginlab.solvers.kernels import SIGMA
from marginlab.solvers.parameters import REG_C, REG_LAMBDA
from support.scenes import changed, drawn, sampled

DRAWING = Dataset.from_signs([[10, 5000], [30, 9000], [20, 7000], [11, 8000]], [1, -1, -1, -1])
SEVERAL = {"three-blobs": 3, "pinwheel": 5}


@pytest.mark.parametrize("name", POPULATIONS)
@pytest.mark.parametrize("noise", [0, 0.07, 1])
def test_the_box_holds_every_draw(name, noise):
    spec = SampleSpec(name, noise, 20_000, 0, DRAWING)
    box, seen = populations.box(spec), Box.around(sample(spec).values)
    assert box.left <= seen.left < seen.right <= box.right
    assert box.bottom <= seen.bottom < seen.top <= box.top
    assert populations.box(replace(spec, seed=5, size=3)) == box


@pytest.mark.parametrize(("name", "share"), [("moons", 0.5), ("xor", 0.5), ("unbalanced", 0.15)])
def test_class_sizes_are_binomial(name, share):
    counts = [np.sum(sample(SampleSpec(name, 0.1, 40, seed)).signs > 0) for seed in range(400)]
    assert np.mean(counts) == pytest.approx(40 * share, rel=0.06)
    assert np.var(counts) == pytest.approx(40 * share * (1 - share), rel=0.25)


def test_separable_blobs_stay_separable_at_any_noise():
    points = sample(SampleSpec("blobs", 1.0, 50_000, 0))
    assert (points.signs * (points.values @ [0.45, 0.35])).min() > 0.03


def test_regression_noise_is_centred_and_nearly_gaussian():
    x, y = sample(SampleSpec("sine", 0.1, 5000, 0)).values.T
    assert stats.kstest(x, stats.uniform(-1, 2).cdf).pvalue > 0.01
    assert stats.kstest((y - 0.7 * np.sin(np.pi * x)) / 0.1, stats.norm.cdf).statistic < 0.025


def test_a_drawing_gives_its_points_with_their_labels():
    points = sample(SampleSpec("drawing", 0.01, 4000, 0, DRAWING))
    distances = np.linalg.norm((points.values[:, None] - DRAWING.values) / [10, 2000], axis=2)
    assert 0.025 < distances.min(axis=1).max() < 0.03001
    assert np.array_equal(points.signs, DRAWING.signs[distances.argmin(axis=1)])
    assert np.bincount(distances.argmin(axis=1)) == pytest.approx([1000] * 4, rel=0.1)


def test_specs_that_differ_at_all_share_no_luck():
    spec = SampleSpec("line", 0.1, 2000, 1, test_size=2000)
    others = [
        sample(replace(spec, **change))
        for change in ({"seed": 2}, {"size": 3000}, {"noise": 0.11}, {"population": "sine"})
    ]
    for other in (*others, populations.held_out(spec), populations.fresh(spec, 2000, "truth")):
        assert abs(np.corrcoef(sample(spec).values[:, 0], other.values[:2000, 0])[0, 1]) < 0.08


def test_samples_never_change():
    """Stored scenes are checked against their specs, so a change would end their guarantees."""

    def digest(names):
        drawn_now = (sample(SampleSpec(name, 0.1, 50, 7, DRAWING)) for name in sorted(names))
        rows = [((e.values + 0.0).tolist(), e.problem("classify")[1].tolist()) for e in drawn_now]
        return hashlib.sha256(repr(rows).encode()).hexdigest()[:16]

    assert digest(set(POPULATIONS) - set(SEVERAL)) == "05955b623478d80c"
    assert digest(SEVERAL) == "240a9d1088403ad6"


@pytest.mark.parametrize(("name", "count"), SEVERAL.items())
def test_several_classes_are_equally_likely_and_all_kept(name, count):
    shares = np.bincount(sample(SampleSpec(name, 0.1, 20_000, 0)).labels) / 20_000
    assert shares == pytest.approx([1 / count] * count, abs=0.01)
    assert len(sample(SampleSpec(name, 0.1, 1, 0)).classes) == count


def test_the_best_rule_for_three_blobs_is_the_nearest_centre():
    spec = SampleSpec("three-blobs", 0.22, 400_000, 0)
    points, best = sample(spec), floor(spec, "classify")
    centres = np.array([(0, 0.4), (-0.25 * 3**0.5, -0.35), (0.25 * 3**0.5, -0.35)])
    nearest = np.linalg.norm(points.values[:, None] - centres, axis=2).argmin(axis=1)
    assert best.error == pytest.approx(np.mean(nearest != points.labels), abs=1e-3)
    corners = np.vstack(best.boundary)
    near = corners[np.linalg.norm(corners - (0, -0.1), axis=1) < 0.5]
    distances = np.sort(np.linalg.norm(near[:, None] - centres, axis=2), axis=1)
    assert len(near) > 60
    assert distances[:, 0] == pytest.approx(distances[:, 1], abs=0.01)


@pytest.mark.parametrize(
    ("change", "says"),
    [
        ({"population": "mons"}, "moons"),
        ({"population": "drawing"}, "Draw some points"),
        ({"population": "drawing", "drawing": DRAWING.relabelled([0], 2)}, "two classes"),
        ({"population": "drawing", "drawing": DRAWING.reweighted([0], 2)}, "no weights"),
        ({"size": 0}, "n must"),
        ({"noise": float("nan")}, "noise must"),
        ({"seed": -1}, "seed must"),
    ],
)
def test_a_bad_spec_is_refused(change, says):
    with pytest.raises(ValueError, match=says):
        sample(replace(SampleSpec("moons", 0.1, 10, 0), **change))


def test_sigma_comes_from_the_box_and_not_from_the_sample():
    few, many = sampled(size=3, kernel="rbf"), sampled(size=500, kernel="rbf")
    assert few.model.value(SIGMA) == many.model.value(SIGMA) == 1 / 3
    assert analyse(changed(many, sigma=None)).solution.model.value(SIGMA) == 1 / 3
    assert sliders.positions(SIGMA, few) == sliders.positions(SIGMA, many)
    assert 0.3 in sliders.positions(SIGMA, few)


@pytest.mark.parametrize("scale", [1e-6, 1, 700, 1e6])
def test_without_a_population_the_sigma_slider_suits_the_data(scale):
    document = drawn([[0, 0, 1], [3 * scale, scale, -1]], kernel="rbf")
    stops, sigma = sliders.positions(SIGMA, document), sliders.default_sigma(document)
    assert sigma == pytest.approx(scale / 2) == analyse(document).solution.model.value(SIGMA)
    assert 10 * stops[0] < sigma < stops[-1] / 10
    assert sliders.positions(SIGMA, drawn([[0, 0, 1], [3.3 * scale, 0, -1]])) == stops


def test_zero_strength_is_offered_only_where_it_is_allowed():
    assert sliders.positions(REG_LAMBDA, sampled(method="fisher"))[0] == 0
    assert sliders.positions(REG_LAMBDA, sampled(method="svm"))[0] > 0
    assert {0.012, 1, 2.5, 10, 8000} <= set(sliders.positions(REG_C, sampled()))

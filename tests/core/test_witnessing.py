import json
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.kernel_ridge import KernelRidge

from marginlab import files, guarantee
from marginlab.analysis import analyse
from marginlab.document import Scene
from marginlab.extras import extras, true_error
from marginlab.solvers.bounds import witnesses
from marginlab.solvers.bounds.cells import certain_signs
from marginlab.solvers.fit import METHODS, switched
from marginlab.solvers.kernels import KERNELS, SIGMA
from marginlab.solvers.multiclass import strategies
from marginlab.solvers.parameters import PARAMETRISATIONS, REG_C
from marginlab.studies.sweep import sweep
from marginlab.witnessing import witnessed
from support.commands import marginlab
from support.scenes import changed, sampled

BOX = np.array([[-1.0, -1.0], [1.0, 1.0]])
MOONS = sampled("moons", 60, kernel="rbf", sigma=0.3, C=3)


def witness(document):
    return witnessed(analyse(document)).bounds["witness"]


def tuned(document, **settings):
    return guarantee.track(document, changed(document, **settings))


def status(document):
    return analyse(document).guarantee_status.of("witness")


def test_it_follows_the_fit():
    analysis = analyse(MOONS)
    assert analysis.bounds["witness"].pending
    assert extras(analysis).witness == witness(MOONS)


def test_a_witness_is_the_ridge_fit_that_leaves_one_out_best():
    X, y = sampled("rings", 24).points.problem("classify")
    Z, part = np.random.default_rng(0).uniform(-1, 1, (2000, 2)), np.arange(0, 24, 2)

    def ridge(rows, sigma, gamma):
        return KernelRidge(alpha=gamma, kernel="rbf", gamma=0.5 / sigma**2).fit(X[rows], y[rows])

    def left_out(setting):
        return sum((ridge(part[part != i], *setting).predict(X[[i]])[0] - y[i]) ** 2 for i in part)

    settings = [(2 / k, gamma) for k in (3, 6, 12, 24) for gamma in (0.001, 0.01, 0.1, 1)]
    best = ridge(part, *min(settings, key=left_out))
    found = list(witnesses.for_classifiers(X, y, BOX, Z))[4]
    assert np.mean(found.values != np.sign(best.predict(Z))) < 0.01  # only at the cells' edges
    assert found.losses.tolist() == (np.sign(best.predict(X[1::2])) != y[1::2]).tolist()


@pytest.mark.parametrize(
    ("population", "task", "fit"),
    [
        ("moons", "classify", witnesses.for_classifiers),
        ("sine", "regress", witnesses.for_regression),
    ],
)
def test_a_witness_knows_nothing_of_the_points_that_test_it(population, task, fit):
    X, y = sampled(population, 40).points.problem(task)
    box, flipped = BOX[:, : X.shape[1]], np.where(np.arange(40) % 4, -y, y)
    one, other = (next(fit(X, labels, box, X)) for labels in (y, flipped))
    assert np.array_equal(one.values, other.values) and len(one.losses) == 30
    assert other.losses.mean() > one.losses.mean()


@pytest.mark.parametrize("kernel", ["rbf", "laplacian"])
@pytest.mark.parametrize("standardize", [False, True])
def test_the_quick_signs_are_those_of_f(kernel, standardize):
    fit = analyse(changed(MOONS, kernel=kernel, sigma=1.0, standardize=standardize)).solution
    Z = np.random.default_rng(0).uniform(-1, 1, (30_000, 2))
    signs = certain_signs(fit, BOX, Z)
    assert np.mean(signs != 0) > 0.2 and (signs * fit.decision(Z) >= 0).all()


def test_the_value_is_the_sum_of_two_binomial_limits():
    found = witness(MOONS)
    e, m, d, N = (found.inputs[symbol] for symbol in "emdN")
    own, apart = stats.beta.isf(0.99 * 0.05 / 6, e + 1, m - e), stats.beta.isf(5e-13, d + 1, N - d)
    assert N == 50_000 and found.value == pytest.approx(own + apart)


@pytest.mark.parametrize(
    ("document", "excess"),
    [
        (sampled("moons", 200, method="logistic", kernel="rbf", sigma=0.3), 0.1),
        (sampled("rings", 200, method="fisher"), 0.1),
        (sampled("sine", 200, kernel="rbf"), 0.15),
        (sampled("sine", 200), 0.2),
    ],
)
def test_it_is_a_little_above_the_true_error_of_good_and_bad_fits(document, excess):
    true = true_error(document.provenance.spec, analyse(document).solution).value
    assert true < witness(document).value < true + excess


def test_it_stays_a_guarantee_however_the_model_is_tuned():
    document = tuned(
        MOONS, kernel="laplacian", sigma=0.5, offset=False, standardize=True, theta=0.1
    )
    document = tuned(document, parametrisation="reg_gamma", strength=0.03)
    for method in ("logistic", "fisher", "l1-svm", "svm"):
        document = guarantee.track(
            document, replace(document, model=switched(document.model, method, 60))
        )
        analysis = witnessed(analyse(document))
        assert not analysis.guarantee_status.guarantee and status(document).guarantee
        assert analysis.bounds["witness"].inputs["δ"] == 0.05
        assert analysis.statement("witness").startswith("With 95%")


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        (tuned(MOONS, delta=0.1), "δ"),
        (tuned(MOONS, sigma=0.31), "σ"),
        (tuned(MOONS, C=3.21), "C"),
        (tuned(MOONS, task="regress", method="ridge", parametrisation="reg_lambda"), "task"),
        (replace(MOONS, points=MOONS.points.without([0])), "edited"),
        (guarantee.as_tuned(MOONS), "tuned"),
    ],
)
def test_what_ends_its_guarantee(document, cause):
    assert not status(document).guarantee and cause in status(document).reason


def test_all_that_can_be_reached_is_within_what_it_pays_for():
    def choices(parameters):
        # σ has a second set of positions on standardised points, and each has a first value.
        return np.prod([(1 + (each == SIGMA)) * len(each.positions) + 1 for each in parameters])

    kernels = sum(choices(each.parameters) for each in KERNELS.values())
    strengths = 2 * sum(len(each.positions) + 1 for each in PARAMETRISATIONS.values())
    for task in ("classify", "regress"):  # a change of task ends the guarantee
        methods = sum(
            choices(each.loss.parameters)
            * (strengths if each.parametrisations else 1)
            * (len(strategies(name)) if task == "classify" else 1)
            * (3 if task == "classify" else 1)  # class weights: none, balanced and the first
            for name, each in METHODS.items()
            if task in each.tasks
        )
        assert 4 * kernels * methods < 1e8  # 4 for the offset and standardising


def test_a_sweep_has_it_at_every_position():
    found = sweep(sampled("blobs", 12, C=1), REG_C)
    at_one = found.curve("witness").values[found.values == 1]
    assert not np.isnan(found.curve("witness").values).any()
    assert at_one == pytest.approx(witness(sampled("blobs", 12, C=1)).value)


def test_the_command_line_says_which_bounds_are_guarantees(tmp_path):
    document, path = tuned(MOONS, kernel="linear"), tmp_path / "tuned.mlab"
    files.save(Scene(document), path)
    result = json.loads(marginlab("fit", path, "--json").out)
    assert (result["guarantee"], result["guaranteed"]) == (False, ["witness"])
    assert result["bounds"]["witness"]["value"] == witness(document).value
    assert result["leading"] == "compression" and 0 <= result["floor"] < 1e-4
    lines = marginlab("fit", path).out.splitlines()
    assert "guarantee" in next(line for line in lines if line.startswith("  witness"))


def test_it_needs_a_population_and_eight_points():
    assert "8 points" in witness(sampled("moons", 7)).reason
    assert "population" in witness(replace(MOONS, provenance=None)).reason
    assert witness(sampled("moons", 8)).value

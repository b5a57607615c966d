import numpy as np
import pytest

from marginlab.analysis import analyse
from marginlab.solvers.bounds.rademacher import signs
from marginlab.studies.proofs.cross_terms import FLIPS, cross_terms
from support.scenes import drawn, sampled


def test_averaging_fades_all_but_the_diagonal():
    document = sampled(size=20, norm_bound=3.0)
    found, X = cross_terms(analyse(document), False), document.points.values
    term, K, s = found.terms["ball"], X @ X.T, signs(20, 0, FLIPS)
    assert term.lengths == pytest.approx(3 * np.linalg.norm(s @ X, axis=1) / 20)
    assert found.averaged("ball", 1) == pytest.approx(np.outer(s[0], s[0]) * K)
    assert found.averaged("ball", FLIPS) == pytest.approx(np.diag(np.diag(K)), abs=0.08 * K.max())
    assert np.sqrt(np.mean(term.lengths**2)) == pytest.approx(term.trace, rel=0.04)
    assert term.lengths.mean() < term.trace < found.worst_case


@pytest.mark.parametrize("settings", [{}, {"offset": False}, {"kernel": "rbf"}])
def test_the_three_terms_add_up_to_the_ridge_bounds_complexity(settings):
    analysis = analyse(sampled("sine", 20, **settings))
    found = cross_terms(analysis, True, True)
    complexity = analysis.bounds["ridge-textbook"].terms["complexity"]
    assert 2 * sum(term.trace for term in found.terms.values()) == pytest.approx(complexity)
    split = 2 * sum(term.lengths.mean() for term in found.terms.values())
    assert found.whole[1].empirical < split < complexity


def test_on_a_line_each_length_is_its_terms_supremum():
    document = sampled("line", 12, offset=False, norm_bound=2.0)
    terms, (x, y) = cross_terms(analyse(document), True).terms, document.points.values.T
    f, s = np.outer(x, np.linspace(-2, 2, 41)), signs(12, 0, FLIPS)
    parts = {"square": f**2, "cross": 2 * y[:, None] * f, "target": y[:, None] ** 2}
    for name, part in parts.items():
        assert terms[name].lengths == pytest.approx(np.abs(s @ part).max(axis=1) / 12, abs=1e-7)


def test_the_squared_loss_needs_a_regression():
    with pytest.raises(ValueError, match="Regress"):
        cross_terms(analyse(drawn([[0, 1, 1], [1, 0, -1]])), True)

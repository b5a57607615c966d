"""The SVM is its dual, handed to quadprog."""

import inspect

import pytest
import quadprog

import marginlab
from marginlab.solvers.kernels import KERNELS
from support.drawings import moons


@pytest.mark.parametrize("kernel", KERNELS)
def test_quadprog_is_at_most_eight_calls_below_fit(kernel, monkeypatch):
    depths, solve_qp = [], quadprog.solve_qp

    def counted(*arguments):
        codes = [each.frame.f_code for each in inspect.stack(0)]
        depths.append(codes.index(marginlab.fit.__code__))
        return solve_qp(*arguments)

    monkeypatch.setattr(quadprog, "solve_qp", counted)
    fit = marginlab.fit(*moons(50), kernel=kernel)
    marginlab.fit(*moons(50), kernel=kernel, C=3, start=fit)
    assert depths and max(depths) <= 8

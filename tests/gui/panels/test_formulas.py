"""Every formula of the methods, kernels, bounds and panels is set at a size that fits its place."""

import re
from functools import cache

import pytest

from marginlab.analysis import analyse
from marginlab.extras import extras
from marginlab.gui.panels.model import FEATURES_FORMULA
from marginlab.notation import COURSE_B
from marginlab.solvers import softmax
from marginlab.solvers.bounds import BOUNDS, TERMS, form_of, textbook
from marginlab.solvers.bounds.complexities import CONVENTIONS
from marginlab.solvers.fit import METHODS
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.parameters import PARAMETRISATIONS
from marginlab.typeset import SIZE, typeset
from support.scenes import sampled


@cache
def ems(latex):
    svg = typeset(latex, lambda _: None)
    assert "<text" not in svg, latex
    return [float(each) / SIZE for each in re.search('viewBox="(.*?)"', svg)[1].split()[2:]]


def misfits(formulas, widest):
    """In the notation with the widest letters."""
    sizes = {each: ems(COURSE_B.written(each)) for each in formulas}
    return {k: size for k, size in sizes.items() if not (size[0] < widest and 0.5 < size[1] < 3.6)}


def test_methods_and_kernels():
    objectives = [each.formula(name) for each in METHODS.values() for name in PARAMETRISATIONS]
    objectives += [each.formula(weighted=True) for each in METHODS.values()]
    objectives += [
        METHODS["logistic"].formula(name, weighted=True, terms=softmax.TERMS)
        for name in PARAMETRISATIONS
    ]
    kernels = [each.formula for each in KERNELS.values()]
    assert misfits([*objectives, *kernels, FEATURES_FORMULA], widest=20) == {}


@pytest.mark.parametrize("bound", BOUNDS.values(), ids=BOUNDS)
def test_bounds(bound):
    for form in (form_of(bound.name, each) for each in ("classify", "regress", "multiclass")):
        assert form.uses and set(form.terms) <= set(TERMS)
        assert misfits(form.formula, widest=18) == {}


@pytest.mark.parametrize("population", ["blobs", "line"])
def test_the_rademacher_table_and_the_textbooks_sum(population):
    analysis = analyse(sampled(population, 8))
    found, task = extras(analysis), analysis.document.model.task
    chains = [f for each in found.complexities for links in each.formulas.values() for f in links]
    pairs = [f for each in found.norm_pairs for f in (each.own_formula, each.borrowed_formula)]
    lines = textbook.working(analysis.bounds[textbook.THEOREMS[task].name], task)
    definitions = [latex for _, latex in CONVENTIONS.values()]
    assert (
        misfits([*chains, *pairs, *definitions, *(each.latex for each in lines)], widest=14) == {}
    )

"""Every formula is set, at a size that fits where it is shown."""

import re

import pytest

from marginlab import lessons
from marginlab.lessons.markup import formulas_in
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.complexities import CONVENTIONS
from marginlab.typeset import SIZE, strictly, typeset
from support.lessons import STEPS, lesson

ENTRIES = [entry for course in lessons.courses() for entry in course.entries]
WIDEST, TALLEST, TALLEST_INLINE = 30, 8, 2.6  # ems; 30 of them fill half a slide at 20 pixels


def ems(latex):
    box = re.search(r'viewBox="([^"]*)"', strictly(latex))[1].split()
    return float(box[2]) / SIZE, float(box[3]) / SIZE


def too_large(formulas):
    sizes = {latex: ems(latex) for latex in dict.fromkeys(formulas)}
    return {
        latex: (width, height)
        for latex, (width, height) in sizes.items()
        if width > WIDEST or height > (TALLEST_INLINE if "textstyle" in latex[:11] else TALLEST)
    }


def formulas_of(scene):
    steps = scene.document.lesson.steps if scene.document.lesson else ()
    return [latex for step in steps for latex in formulas_in(step)]


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.name)
def test_the_formulas_of_a_built_in_lesson_fit(entry):
    assert too_large(formulas_of(entry.scene())) == {}


def test_the_formulas_of_the_bounds_and_conventions_fit():
    lines = [line for bound in BOUNDS.values() for line in bound.formula]
    assert too_large([*lines, *(latex for _, latex in CONVENTIONS.values())]) == {}


def test_the_check_reads_every_part_of_a_step_and_finds_a_wide_formula():
    wide = "x + " * 40 + "x"
    formulas = formulas_of(lesson(*STEPS, {"answer": f"$${wide}$$"}))
    assert len(formulas) == 9 and list(too_large(formulas)) == [wide]


@pytest.mark.parametrize("brackets", ["||", "()", "[]"])
def test_brackets_round_a_sum_are_about_as_tall_as_the_sum(brackets):
    inner = r"\sum_i s_i"
    assert ems(rf"\left{brackets[0]} {inner} \right{brackets[1]}")[1] < 1.6 * ems(inner)[1]


@pytest.mark.parametrize(
    "latex", [r"\frac{a}", r"\nosuch x", r"\text{<b>}", r"\hspace{9999em} x", "{" * 30 + "}" * 30]
)
def test_a_bad_formula_is_shown_as_it_was_typed(latex):
    with pytest.raises(ValueError, match="formula"):
        strictly(latex)
    assert re.findall(r"<(\w+)", typeset(latex)) == ["svg", "text"]


def test_a_delimiter_that_is_a_command_can_be_made_big():
    assert strictly(r"\Big\| w \Big\rangle") == strictly(r"\Big‖ w \Big⟩")

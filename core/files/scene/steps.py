"""A lesson's steps to the file and back, and what a step may name."""

import re
from dataclasses import replace

import msgspec

from marginlab import populations
from marginlab.document import Lesson, Scene, Step
from marginlab.files.errors import FileError
from marginlab.files.scene import patches, records, refusals, v2
from marginlab.solvers.bounds import BOUNDS
from marginlab.solvers.bounds.settings import DELTA, NORM_BOUND, THETA
from marginlab.solvers.fit import all_parameters
from marginlab.solvers.parameters import PARAMETRISATIONS, Parameter
from marginlab.wording import listed, quoted

MOST_STEPS, LONGEST_TEXT = 200, 10_000

# The names are stored in lessons. The titles are for the editor.
NUMBERS = {
    "points": "Number of points",
    "objective": "Objective",
    "norm": "‖w‖",
    "l1-norm": "‖w‖₁",
    "weights": "w",
    "offset": "b",
    "margin": "1/‖w‖",
    "width": "2/‖w‖",
    "smallest-margin": "Smallest margin",
    "support": "Support vectors",
    "zeros": "Zero weights",
    "train": "Training error",
    "test": "Test error",
    "true": "True error",
    "floor": "Best possible",
    "radius": "R",
    "rademacher": "Rademacher complexity",
    "trace": "Its trace bound",
    "view": "The views' own numbers and remarks",
}
SWITCHES = {
    "method": "Method",
    "kernel": "Kernel",
    "offset": "Offset b",
    "resample": "Resample",
    "view-sliders": "The views' main sliders",
    "view": "All the views' controls",
}
# None of these would be obeyed. They are refused so that their author finds out.
_NOT_MATHS = re.compile(
    r"\\(input|include(?:graphics)?|href|url|usepackage|write|openout|read|[gex]?def|let"
    r"|(?:re)?new(?:command|environment)|DeclareMathOperator|style|class)(?![a-zA-Z])"
)


def sliders() -> dict[str, Parameter]:
    """Those that a step can name as controls."""
    others = THETA, NORM_BOUND, DELTA, populations.SIZE, populations.NOISE
    return PARAMETRISATIONS | all_parameters() | {each.name: each for each in others}


def check(step: Step) -> None:
    """Raises FileError for words or names that a step cannot have. Its patch is not tried."""
    for where, names, allowed in (
        ("numbers", step.numbers, [*NUMBERS, *BOUNDS]),
        ("controls", step.controls, [*sliders(), *SWITCHES]),
        ("bounds", step.bounds or (), list(BOUNDS)),
    ):
        for name in (each for each in names if each not in allowed):
            raise FileError(f"Its {where} must be among {listed(allowed, 50)}, not {quoted(name)}.")
    for where in ("title", "text", "formula", "question", "answer"):
        words = "\n".join(step.formula) if where == "formula" else getattr(step, where)
        if len(words) > LONGEST_TEXT:
            raise FileError(f"Its {where} has more than {LONGEST_TEXT:,} characters.")
        if where != "title" and (found := _NOT_MATHS.search(words)):
            raise FileError(f"Its {where} has {found[0]}, and a lesson can only typeset maths.")


def to_scene(stored: v2.Scene) -> Scene:
    """A lesson opens at its first step, unless it was saved with changes that no step holds."""
    start, resume = records.to_scene(stored), stored.resume
    if resume and not 1 <= resume.step <= len(stored.steps):
        raise refusals.wrong("resume.step", "the number of a step", resume.step)
    if not stored.steps:
        return start
    if len(stored.steps) > MOST_STEPS:
        raise FileError(f"A lesson can have {MOST_STEPS} steps, not {len(stored.steps):,}.")
    lesson = Lesson(start, tuple(_step(each, at) for at, each in enumerate(stored.steps, 1)))
    first, *_ = patches.scenes_of(lesson)  # every patch is tried now, and not in the lecture
    if resume:
        return patches.within(lesson, resume.step - 1, records.to_scene(resume.scene))
    return patches.within(lesson, 0, first)


def from_scene(scene: Scene) -> v2.Scene:
    document = scene.document
    if (lesson := document.lesson) is None:
        return records.from_scene(scene)
    stored = records.from_scene(lesson.scene)
    stored.title, stored.note = document.title, document.note
    stored.steps = [_stored(step) for step in lesson.steps]
    authored = patches.scene_at(lesson, document.place).document
    if replace(authored, title=document.title, note=document.note) != document:
        stored.resume = v2.Resume(document.place + 1, records.from_scene(scene))
    return stored


def _step(entries: patches.Json, number: int) -> Step:
    try:
        given = refusals.converted(entries, v2.Step)
        step = Step(
            given.title,
            given.text,
            tuple(
                filter(None, [given.formula] if isinstance(given.formula, str) else given.formula)
            ),
            given.patch,
            tuple(given.numbers),
            tuple(given.controls),
            None if given.bounds is None else tuple(given.bounds),
            given.question,
            given.answer,
            given.hide_fit,
        )
        check(step)
    except FileError as error:
        raise FileError(f"Step {number} is refused. {error}") from None
    return step


def _stored(step: Step) -> patches.Json:
    stored = v2.Step(
        step.title,
        step.text,
        list(step.formula),
        dict(step.patch),
        list(step.numbers),
        list(step.controls),
        None if step.bounds is None else list(step.bounds),
        step.question,
        step.answer,
        step.hide_fit,
    )
    entries: patches.Json = msgspec.to_builtins(stored)
    return entries

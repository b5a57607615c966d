"""Moving through a lesson, and rewriting it. Each function gives the scene to show next."""

from collections.abc import Sequence
from dataclasses import replace

from marginlab.document import Document, Lesson, Scene, Step
from marginlab.files import FileError
from marginlab.files.scene.patches import between, patched, scene_at, scenes_of, within
from marginlab.guarantee import Seen


def lesson_of(document: Document) -> Lesson:
    """Its lesson, under the title and the note that it has now."""
    assert document.lesson is not None
    start = document.lesson.scene
    named = replace(start.document, title=document.title, note=document.note)
    return replace(document.lesson, scene=replace(start, document=named))


def at_step(scene: Scene, place: int) -> Scene:
    """The step as its author left it, whatever has been changed since."""
    return scene_at(lesson_of(scene.document), place)


def following(scene: Scene) -> Scene:
    """The next step, with the live edits. Raises FileError if its patch does not suit them."""
    lesson, place = scene.document.lesson, scene.document.place + 1
    assert lesson is not None
    return within(lesson, place, patched(scene, lesson.steps[place].patch))


def with_own_seed(scene: Scene, seen: Seen) -> Scene:
    """With a sample that nobody has seen, if the step on show asks for one."""
    step = scene.document.step
    if step and scene.document.provenance and (step.patch.get("sample") or {}).get("random"):
        return replace(scene, document=seen.resample(scene.document))
    return scene


def reworded(document: Document, step: Step) -> Document:
    """With other words and names for the step on show."""
    assert document.lesson is not None
    steps = list(document.lesson.steps)
    steps[document.place] = step
    return replace(document, lesson=replace(document.lesson, steps=tuple(steps)))


def with_new_step(scene: Scene) -> Scene:
    """The scene as it stands becomes a step, after the one on show."""
    if (step := scene.document.step) is None:
        return scene_at(Lesson(scene, (Step(),)), 0)
    new = Step(numbers=step.numbers, controls=step.controls)
    return _recorded(scene, new, scene.document.place + 1, scene.document.place + 1)


def with_scene_kept(scene: Scene) -> Scene:
    """The step on show takes the scene as it stands."""
    assert scene.document.step is not None
    return _recorded(scene, scene.document.step, scene.document.place, scene.document.place + 1)


def without_step(scene: Scene) -> Scene:
    """The other steps keep their scenes. Without its last step, a lesson is a plain scene."""
    lesson, place = lesson_of(scene.document), scene.document.place
    if len(lesson.steps) == 1:
        return within(None, 0, scene)
    order = [at for at in range(len(lesson.steps)) if at != place]
    return scene_at(_reordered(lesson, order), max(place - 1, 0))


def with_step_moved(scene: Scene, to: int) -> Scene:
    """Every step keeps its scene."""
    lesson = lesson_of(scene.document)
    order = list(range(len(lesson.steps)))
    order.insert(to, order.pop(scene.document.place))
    return scene_at(_reordered(lesson, order), to)


def _recorded(scene: Scene, step: Step, place: int, rest: int) -> Scene:
    """With the step at `place`, and then the old ones from `rest` on, which inherit its changes."""
    lesson = lesson_of(scene.document)
    scenes = [lesson.scene, *scenes_of(lesson)]
    steps = [*lesson.steps[:place], replace(step, patch=between(scenes[place], scene))]
    for later, authored in zip(lesson.steps[rest:], scenes[rest + 1 :], strict=True):
        try:
            scene = patched(scene, later.patch)
            steps.append(later)
        except FileError:
            steps.append(replace(later, patch=between(scene, authored)))
            scene = authored
    return scene_at(replace(lesson, steps=tuple(steps)), place)


def _reordered(lesson: Lesson, order: Sequence[int]) -> Lesson:
    scenes = [lesson.scene, *scenes_of(lesson)]
    steps = []
    for before, at in zip([-1, *order], order, strict=False):
        step = lesson.steps[at]
        if before != at - 1:
            patch = between(scenes[before + 1], scenes[at + 1])
            step = replace(step, patch=patch, bounds=lesson.bounds_at(at))
        steps.append(step)
    return replace(lesson, steps=tuple(steps))

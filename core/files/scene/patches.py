"""Changes to a scene, written in the keys of its file: how a step sets the scene up.

A patch is a JSON merge patch (RFC 7386): records are merged, lists are replaced, and null
restores a default. The entries of `v2.PointEdits` spare it from listing every point.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import msgspec
import numpy as np

from marginlab import guarantee, populations, sliders
from marginlab.dataset import Dataset
from marginlab.document import Document, Lesson, Scene
from marginlab.files.errors import FileError
from marginlab.files.scene import records, refusals, v1, v2
from marginlab.files.scene.points import dataset
from marginlab.solvers.fit import parameters_of
from marginlab.solvers.kernels import SIGMA
from marginlab.wording import quoted

Json = dict[str, Any]
_FIXED = ("format", "version", "title", "note", "steps", "resume")
_EDITS = v2.PointEdits.__struct_fields__
_FIRST_SIZE = 50


def patched(scene: Scene, patch: Mapping[str, Any]) -> Scene:
    """Raises FileError, naming the entry, for a patch that gives no valid scene."""
    for key in set(_FIXED) & set(patch):
        raise FileError(f"A patch cannot change {quoted(key)}.")
    edits = refusals.converted({k: v for k, v in patch.items() if k in _EDITS}, v2.PointEdits)
    entries = _with_ids({k: v for k, v in patch.items() if k not in _EDITS})
    new = scene
    if edits.sample is not None or {"points", "table"} & set(
        entries
    ):  # other points need another look
        new = replace(new, layout=replace(new.layout, box=None, equal_scales=True))
    if edits.sample is not None:  # after the settings, so that they are fixed in advance
        new = _merged(new, {k: v for k, v in entries.items() if k != "source"})
        new = replace(new, document=_sampled(new.document, edits.sample))
    new = _merged(new, entries)
    document = replace(new.document, points=_edited(new.document.points, edits))
    placed = [row[:2] for row in edits.add_points] + [row[1:] for row in edits.move_points]
    if (box := new.layout.box) and "box" not in (entries.get("view") or {}):
        inside = (box.left < x < box.right and box.bottom < y < box.top for x, y in placed)
        new = new if all(inside) else replace(new, layout=replace(new.layout, box=None))
    if SIGMA in parameters_of(document.model):
        document = sliders.with_sigma(document)
    return replace(new, document=guarantee.track(scene.document, document))


def scenes_of(lesson: Lesson) -> Iterator[Scene]:
    """Each step's scene as its author left it, without the lesson."""
    seen, scene = guarantee.Seen(), lesson.scene
    seen.recall(scene.document)
    for number, step in enumerate(lesson.steps, 1):
        try:
            scene = patched(scene, step.patch)
        except FileError as error:
            raise FileError(f"The patch of step {number} is refused. {error}") from None
        scene = replace(scene, document=seen.recall(scene.document))
        yield scene


def scene_at(lesson: Lesson, place: int) -> Scene:
    """The lesson, opened at a step. Places count from 0."""
    scene = next(scene for at, scene in enumerate(scenes_of(lesson)) if at == place)
    return within(lesson, place, scene)


def within(lesson: Lesson | None, place: int, scene: Scene) -> Scene:
    """The scene, as the one on show at that place of the lesson."""
    return replace(scene, document=replace(scene.document, lesson=lesson, place=place))


def between(before: Scene, after: Scene) -> Json:
    """A short patch that turns one scene into the other."""
    old, new = _entries(before), _entries(after)
    patch = _difference(old, new)
    source = patch.pop("source", None)
    if source and "recipe" in source:
        patch = {k: v for k, v in patch.items() if k not in ("points", "test", "table")}
        patch["sample"] = {k: v for k, v in new["source"]["recipe"].items() if v is not None}
    # What is left includes all that was chosen after the sample was seen.
    rest = _difference(_entries(patched(before, patch)), new)
    return _merge(patch, rest, keep_nulls=True)


def _entries(scene: Scene) -> Json:
    stored = msgspec.json.encode(records.from_scene(scene), enc_hook=lambda n: n.item())
    return {k: v for k, v in msgspec.json.decode(stored).items() if k not in _FIXED}


def _merged(scene: Scene, entries: Json) -> Scene:
    entries = {"table": None} | entries if "points" in entries else entries
    new = records.to_scene(refusals.converted(_merge(_entries(scene), entries), v2.Scene))
    old = scene.document
    return replace(new, document=replace(new.document, title=old.title, note=old.note))


def _merge(target: Json, patch: Json, *, keep_nulls: bool = False) -> Json:
    merged = dict(target)
    for key, value in patch.items():
        if isinstance(value, dict):
            inner = merged[key] if isinstance(merged.get(key), dict) else {}
            merged[key] = _merge(inner, value, keep_nulls=keep_nulls)
        elif value is None and key in merged and not keep_nulls:
            del merged[key]
        elif value is not None or keep_nulls:
            merged[key] = value
    return merged


def _difference(old: Json, new: Json) -> Json:
    patch: Json = dict.fromkeys(key for key in old if key not in new)
    for key, value in new.items():
        if value != (was := old.get(key)):
            in_part = isinstance(value, dict) and isinstance(was, dict) and key != "box"
            patch[key] = _difference(old[key], value) if in_part else value
    return patch


def _with_ids(entries: Json) -> Json:
    """A view's id may be left out, and is then its kind."""
    view = entries.get("view")
    if not isinstance(view, dict) or not isinstance(views := view.get("views"), list):
        return entries
    named = [{"id": each.get("kind")} | each if isinstance(each, dict) else each for each in views]
    return entries | {"view": view | {"views": named}}


def _sampled(document: Document, wanted: v2.Sample) -> Document:
    """What is left out is as in the present sample, but for the seed, which moves on."""
    source = _entries(Scene(document))["source"]
    recipe: Json = source["recipe"] if source else {"size": _FIRST_SIZE, "seed": 0}
    if (name := wanted.population or recipe.get("population")) is None:
        raise FileError('The points are not a sample, so "sample" must name a "population".')
    if name != recipe.get("population"):
        with refusals.inside("sample.population"):
            noise = populations.population(name).noise
        recipe |= {"population": name, "noise": noise, "drawing": None}
    recipe["seed"] += 1
    given = {key: getattr(wanted, key) for key in v1.Recipe.__struct_fields__}
    recipe |= {key: value for key, value in given.items() if value is not None}
    drawn = guarantee.draw(document, records.sample_spec(v1.Recipe(**recipe), "sample"))
    return guarantee.as_tuned(drawn) if wanted.tuned else drawn


def _edited(points: Dataset, edits: v2.PointEdits) -> Dataset:
    def indices(numbers: list[int], where: str) -> Any:
        for number in numbers:
            if not 1 <= number <= len(points):
                raise refusals.wrong(f"a point of {where}", f"from 1 to {len(points)}", number)
        return np.array(numbers, dtype=np.intp) - 1

    if edits.move_points:
        to = dataset([(x, y, 1) for _, x, y in edits.move_points], "move_points").values
        points = points.placed(indices([row[0] for row in edits.move_points], "move_points"), to)
    points = points.without(indices(edits.remove_points, "remove_points"))
    added = dataset(edits.add_points, "add_points")
    return points.added(added.values, added.labels, {}) if len(added) else points

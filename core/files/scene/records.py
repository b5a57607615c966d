"""The newest schema to Marginlab's own records and back, field by field.

Everything that a schema's types cannot say about a value is checked on the way in.
"""

import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Literal, TypeVar, cast

import msgspec
import numpy as np
from msgspec.structs import asdict

from marginlab import populations
from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import Document, Layout, Provenance, SampleSpec, Scene, ViewState
from marginlab.files import limits
from marginlab.files.errors import FileError, listed, printable, quoted
from marginlab.files.scene import v1, v2
from marginlab.notation import NOTATIONS
from marginlab.solvers.bounds.settings import SETTINGS, BoundSettings
from marginlab.solvers.fit import METHODS, all_parameters
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.model import Model, Task
from marginlab.solvers.parameters import PARAMETRISATIONS

Record = TypeVar("Record", bound=msgspec.Struct)
_AXES: tuple[Literal["x", "y"], ...] = ("x", "y")


def from_scene(scene: Scene) -> v2.Scene:
    document, view, points = scene.document, scene.layout, scene.document.points
    (x, y), (negative, positive) = points.columns, points.classes
    box = v1.Box(*map(float, view.box)) if view.box else None
    return v2.Scene(
        title=document.title,
        note=document.note,
        names=v1.Names(x, y, points.label_column, negative, positive),
        dates=[_AXES[index] for index in points.dated],
        model=_stored_model(document.model),
        pinned=_stored_model(document.pinned) if document.pinned else None,
        bounds=_stored_bounds(document.bounds),
        source=_stored_provenance(document.provenance) if document.provenance else None,
        skipped_rows=document.skipped_rows,
        view=v2.View(
            box,
            view.equal_scales,
            dict(view.layers),
            _stored_views(view),
            view.slider,
            view.notation,
        ),
        points=_stored_points(document.points),
        test=_stored_points(document.test),
    )


def to_scene(stored: v2.Scene) -> Scene:
    names, view = stored.names, stored.view
    document = Document(
        points=replace(
            dataset(stored.points, "points"),
            columns=(names.x, names.y),
            classes=(names.negative, names.positive),
            label_column=names.label,
            dated=tuple(index for index, axis in enumerate(_AXES) if axis in stored.dates),
        ),
        test=dataset(stored.test, "test"),
        model=_model(stored.model, "model"),
        pinned=_model(stored.pinned, "pinned") if stored.pinned else None,
        bounds=_bounds(stored.bounds, "bounds"),
        provenance=_provenance(stored.source) if stored.source else None,
        skipped_rows=_count(stored.skipped_rows, "skipped_rows"),
        title=stored.title,
        note=stored.note,
    )
    views = _views(view.views)
    box = _box(view.box) if view.box else None
    notation = _one_of(NOTATIONS, view.notation, "view.notation")
    return Scene(
        document, Layout(box, view.equal_scales, view.layers, views, view.slider, notation)
    )


def converted(entries: object, schema: type[Record]) -> Record:
    """Parsed JSON as a record of the format."""
    try:
        return msgspec.convert(entries, schema)
    except (msgspec.ValidationError, UnicodeError) as error:
        problem, _, where = str(error).replace("`", '"').partition(' - at "$.')
        where = printable(where.rstrip('"')) or "top level"
        raise FileError(f"In the scene's {where}: {printable(problem, 100)}.") from None


def wrong(where: str, wanted: str, value: object) -> FileError:
    """The refusal of a value. `where` is its path in the file, such as model.sigma."""
    shown = quoted(value) if isinstance(value, str) else printable(repr(value))
    return FileError(f"In the scene, {where} must be {wanted}, not {shown}.")


def _stored_points(points: Dataset) -> v1.Rows:
    return list(zip(*points.values.T.tolist(), map(int, points.signs), strict=True))


def dataset(rows: v1.Rows, where: str) -> Dataset:
    limits.check_extent(len(rows), 3)
    table = np.array(rows, dtype=np.float64).reshape(-1, 3)
    for row in np.flatnonzero(~np.isfinite(table).all(axis=1) | (np.abs(table[:, 2]) != 1)):
        wanted = "[x, y, label] with a label of -1 or 1"
        raise wrong(f"point {row + 1} of {where}", wanted, list(rows[row]))
    return Dataset.from_signs(table[:, :2], table[:, 2])


def _stored_model(model: Model) -> v2.Model:
    return v2.Model(
        model.task,
        model.method,
        model.kernel,
        dict(model.params),
        model.parametrisation,
        model.strength,
        model.offset,
        model.standardize,
    )


def _model(stored: v2.Model, where: str) -> Model:
    method, parameters = (
        METHODS[_one_of(METHODS, stored.method, f"{where}.method")],
        all_parameters(),
    )
    held = [each.name for each in method.parametrisations] or PARAMETRISATIONS
    model = Model(
        cast(Task, _one_of(method.tasks, stored.task, f"{where}.task, for {method.name},")),
        method.name,
        _one_of(KERNELS, stored.kernel, f"{where}.kernel"),
        {},
        _one_of(held, stored.spelling, f"{where}.spelling"),
        stored.strength,
        stored.offset,
        stored.standardize,
    )
    given = {
        parameters[_one_of(parameters, k, f"{where}.params")]: v for k, v in stored.params.items()
    }
    with inside(where):
        PARAMETRISATIONS[model.parametrisation].checked(model.strength)
        for parameter, value in given.items():
            model = model.with_value(parameter, parameter.checked(value))
    if method.parametrisations and not method.allows_zero and not model.strength:
        raise wrong(f"{where}.strength, for {method.name},", "above 0", model.strength)
    return model


def _stored_bounds(bounds: BoundSettings) -> v2.Bounds:
    return v2.Bounds(
        bounds.delta,
        bounds.radius,
        bounds.target_bound,
        bounds.theta,
        bounds.norm_bound,
        bounds.textbook,
    )


def _bounds(stored: v2.Bounds, where: str) -> BoundSettings:
    with inside(where):
        for name, value in asdict(stored).items():
            if value is not None and name in SETTINGS:
                SETTINGS[name].checked(value)
    return BoundSettings(
        stored.delta,
        stored.radius,
        stored.target_bound,
        stored.theta,
        stored.norm_bound,
        stored.textbook,
    )


def _stored_provenance(provenance: Provenance) -> v2.Source:
    spec = provenance.spec
    drawing = None if spec.drawing is None else _stored_points(spec.drawing)
    return v2.Source(
        v1.Recipe(spec.population, spec.noise, spec.size, spec.seed, drawing, spec.test_size),
        _stored_model(provenance.model),
        _stored_bounds(provenance.bounds),
        sorted(provenance.moved),
        provenance.spoiled,
    )


def sample_spec(given: v1.Recipe, where: str) -> SampleSpec:
    spec = SampleSpec(
        given.population,
        given.noise,
        _count(given.size, f"{where}.size"),
        _count(given.seed, f"{where}.seed"),
        None if given.drawing is None else dataset(given.drawing, f"{where}.drawing"),
        _count(given.test_size, f"{where}.test_size"),
    )
    with inside(where):
        populations.check(spec)
    return spec


def _provenance(stored: v2.Source) -> Provenance:
    spec = sample_spec(stored.recipe, "source.recipe")
    model, bounds = _model(stored.model, "source.model"), _bounds(stored.bounds, "source.bounds")
    return Provenance(spec, model, bounds, frozenset(stored.moved), stored.spoiled)


def _stored_views(layout: Layout) -> list[v2.OpenView]:
    """A single view needs no id of its own, and version 1 could not hold one."""
    views, several = layout.views, len(layout.views) > 1
    return [v2.OpenView(v.id if several else v.kind, v.kind, dict(v.options)) for v in views]


def _views(stored: list[v2.OpenView]) -> tuple[ViewState, ...]:
    ids = [each.id for each in stored]
    if len(set(ids)) < len(ids):
        raise wrong("the ids of view.views", "all different", ids)
    return tuple(ViewState(each.id, each.kind, each.options) for each in stored)


def _box(stored: v1.Box) -> Box:
    box = Box(stored.left, stored.right, stored.bottom, stored.top)
    if not (0 < box.width < math.inf and 0 < box.height < math.inf):
        raise wrong("view.box", "a box with left < right and bottom < top", tuple(box))
    return box


def _count(value: v1.Whole, where: str) -> int:
    if not (value >= 0 and value % 1 == 0):
        raise wrong(where, "a whole number of 0 or more", value)
    return int(value)


def _one_of(allowed: Collection[str], value: str, where: str) -> str:
    if value not in allowed:
        raise wrong(where, f"one of {listed(list(allowed))}", value)
    return value


@contextmanager
def inside(where: str) -> Iterator[None]:
    """Turns a ValueError into a refusal that names the entry."""
    try:
        yield
    except ValueError as error:
        raise FileError(f"In the scene's {where}: {str(error).rstrip('.')}.") from None

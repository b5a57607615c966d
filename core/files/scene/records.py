"""The newest schema to Marginlab's own records and back, field by field.

Everything that a schema's types cannot say about a value is checked on the way in.
"""

import math
from typing import Literal, cast

from msgspec.structs import asdict

from marginlab import populations
from marginlab.box import Box
from marginlab.document import Document, Layout, Provenance, SampleSpec, Scene, ViewState
from marginlab.files.scene import v1, v2
from marginlab.files.scene.points import dataset, datasets, entries_of, rows_of
from marginlab.files.scene.refusals import count, inside, one_of, wrong
from marginlab.notation import NOTATIONS
from marginlab.solvers.bounds.settings import SETTINGS, BoundSettings
from marginlab.solvers.fit import METHODS, all_parameters
from marginlab.solvers.kernels import KERNELS
from marginlab.solvers.model import Model, Task
from marginlab.solvers.multiclass import STRATEGIES
from marginlab.solvers.parameters import PARAMETRISATIONS


def from_scene(scene: Scene) -> v2.Scene:
    document, view = scene.document, scene.layout
    box = v1.Box(*map(float, view.box)) if view.box else None
    return v2.Scene(
        title=document.title,
        note=document.note,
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
            sorted(view.cuts.items()),
            list(view.focus),
        ),
        **entries_of(document.points, document.test),
    )


def to_scene(stored: v2.Scene) -> Scene:
    (points, test), view = datasets(stored), stored.view
    document = Document(
        points=points,
        test=test,
        model=_model(stored.model, "model"),
        pinned=_model(stored.pinned, "pinned") if stored.pinned else None,
        bounds=_bounds(stored.bounds, "bounds"),
        provenance=_provenance(stored.source) if stored.source else None,
        skipped_rows=count(stored.skipped_rows, "skipped_rows"),
        title=stored.title,
        note=stored.note,
    )
    layout = Layout(
        _box(view.box) if view.box else None,
        view.equal_scales,
        view.layers,
        _views(view.views),
        view.slider,
        one_of(NOTATIONS, view.notation, "view.notation"),
        dict(view.cuts),
        tuple(view.focus),
    )
    if not all(map(math.isfinite, layout.cuts.values())):
        raise wrong("view.cuts", "pairs of a column and a finite number", view.cuts)
    return Scene(document, layout)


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
        "balanced" if model.class_weights == "balanced" else list(model.class_weights),
        model.strategy,
    )


def _model(stored: v2.Model, where: str) -> Model:
    method, parameters = (
        METHODS[one_of(METHODS, stored.method, f"{where}.method")],
        all_parameters(),
    )
    held = [each.name for each in method.parametrisations] or PARAMETRISATIONS
    model = Model(
        cast(Task, one_of(method.tasks, stored.task, f"{where}.task, for {method.name},")),
        method.name,
        one_of(KERNELS, stored.kernel, f"{where}.kernel"),
        {},
        one_of(held, stored.spelling, f"{where}.spelling"),
        stored.strength,
        stored.offset,
        stored.standardize,
        class_weights=_class_weights(stored.class_weights, f"{where}.class_weights"),
        strategy=None
        if stored.strategy is None
        else one_of(STRATEGIES, stored.strategy, f"{where}.strategy"),
    )
    given = {
        parameters[one_of(parameters, k, f"{where}.params")]: v for k, v in stored.params.items()
    }
    with inside(where):
        PARAMETRISATIONS[model.parametrisation].checked(model.strength)
        for parameter, value in given.items():
            model = model.with_value(parameter, parameter.checked(value))
    if method.parametrisations and not method.allows_zero and not model.strength:
        raise wrong(f"{where}.strength, for {method.name},", "above 0", model.strength)
    return model


def _class_weights(
    stored: list[float] | Literal["balanced"], where: str
) -> tuple[float, ...] | Literal["balanced"]:
    if stored == "balanced":
        return stored
    if not all(0 < each < math.inf for each in stored):
        raise wrong(where, 'numbers above 0, or "balanced"', stored)
    return tuple(stored)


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
    drawing = None if spec.drawing is None else rows_of(spec.drawing)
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
        count(given.size, f"{where}.size"),
        count(given.seed, f"{where}.seed"),
        None if given.drawing is None else dataset(given.drawing, f"{where}.drawing"),
        count(given.test_size, f"{where}.test_size"),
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

"""Between the versions of the format: up when a scene is read, and down when it is saved."""

from typing import Any

from msgspec.structs import asdict

from marginlab.files.scene import v1, v2

SCHEMAS: dict[int, type[v1.Scene | v2.Scene]] = {1: v1.Scene, 2: v2.Scene}

_V1_PARAMS = {"sigma": None, "degree": 3, "coef0": 1.0, "features": 1}
_V1_KERNELS = {"linear", "poly", "rbf", "laplacian"}
_V1_METHODS = {"svm", "hard-svm", "l1-svm", "fisher", "logistic", "l1-logistic"}
_V1_METHODS |= {"least-squares", "ridge", "lasso"}


def newest(stored: v1.Scene | v2.Scene) -> v2.Scene:
    return _v1_to_v2(stored) if isinstance(stored, v1.Scene) else stored


def oldest(stored: v2.Scene) -> v1.Scene | v2.Scene:
    """The lowest version that holds the whole scene, so that older releases can open it."""
    models = stored.model, stored.pinned, stored.source.model if stored.source else None
    is_known = all(_is_in_v1(each) for each in models if each)
    older = _v2_to_v1(stored)
    return older if is_known and _v1_to_v2(older) == stored else stored


def _is_in_v1(model: v2.Model) -> bool:
    is_logistic_by_c = model.method in ("logistic", "l1-logistic") and model.spelling == "C"
    return model.method in _V1_METHODS and model.kernel in _V1_KERNELS and not is_logistic_by_c


def _v1_to_v2(old: v1.Scene) -> v2.Scene:
    def model(old: v1.Model) -> v2.Model:
        entries = asdict(old)
        given = {name: entries.pop(name) for name in _V1_PARAMS}
        return v2.Model(params={k: v for k, v in given.items() if v != _V1_PARAMS[k]}, **entries)

    def bounds(old: v1.Bounds) -> v2.Bounds:
        return v2.Bounds(**asdict(old))

    entries, view = _converted(old, model, bounds, v2.Source), asdict(old.view)
    opened = view.pop("opened")
    views = [] if opened is None else [v2.OpenView(opened, opened)]
    entries |= {"version": 2, "view": v2.View(views=views, **view)}
    return v2.Scene(**entries)


def _v2_to_v1(new: v2.Scene) -> v1.Scene:
    def model(new: v2.Model) -> v1.Model:
        return v1.Model(**_known(v1.Model, asdict(new) | new.params))

    def bounds(new: v2.Bounds) -> v1.Bounds:
        return v1.Bounds(new.delta, new.radius, new.target_bound, new.theta, new.norm_bound)

    entries = _converted(new, model, bounds, v1.Source)
    opened = next((each.kind for each in new.view.views), None)
    entries |= {"version": 1, "view": v1.View(opened=opened, **_known(v1.View, asdict(new.view)))}
    return v1.Scene(**_known(v1.Scene, entries))


def _known(schema: type[v1.Record], entries: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in entries.items() if name in schema.__struct_fields__}


def _converted(scene: v1.Scene | v2.Scene, model: Any, bounds: Any, source: Any) -> dict[str, Any]:
    """The scene's entries, with each of its three models and two sets of bounds converted."""
    entries = asdict(scene) | {"model": model(scene.model), "bounds": bounds(scene.bounds)}
    if scene.pinned:
        entries["pinned"] = model(scene.pinned)
    if scene.source:
        first = {"model": model(scene.source.model), "bounds": bounds(scene.source.bounds)}
        entries["source"] = source(**asdict(scene.source) | first)
    return entries

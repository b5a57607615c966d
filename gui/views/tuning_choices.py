"""What the Tuning view offers for a document, and what it starts with."""

from collections.abc import Sequence

import numpy as np

from marginlab.analysis import setting_of
from marginlab.document import Document
from marginlab.solvers.bounds import BOUNDS, bounds_for
from marginlab.solvers.fit import uses_labels
from marginlab.solvers.parameters import REG_C, Parameter
from marginlab.studies import tuning
from marginlab.studies.tuning import BALANCED, CV


def called(choices: Sequence[Parameter], name: str) -> Parameter | None:
    return next((each for each in choices if each.name == name), None)


def usual_first(document: Document) -> Parameter:
    """C, unless a guarantee is at stake: that pays only for the strength that is held."""
    choices = tuning.tunable(document)
    if document.provenance is None and REG_C in choices:
        return REG_C
    return called(choices, document.model.parametrisation) or choices[0]


def partners(document: Document, first: Parameter) -> list[Parameter]:
    """Those that can go with it, the usual one first."""
    others = (each for each in tuning.tunable(document) if not tuning.are_one(each, first))
    return sorted(others, key=lambda each: each != usual_first(document))


def measures_for(document: Document) -> list[str]:
    has = {
        CV: True,
        BALANCED: uses_labels(document.model),
        "test": len(document.test) > 0,
        "true": document.provenance is not None,
        "train": True,
    }
    bounds = filter(document.shows, bounds_for(setting_of(document)))
    return [*(key for key, exists in has.items() if exists), *bounds]


def ceiling(document: Document, measure: str) -> float:
    """What a fit that had learnt nothing would score."""
    if document.model.task == "classify" or not len(document.points):
        return 1.0
    y = document.points.problem("regress")[1]
    with np.errstate(over="ignore"):
        return float(np.mean(y**2) if measure in BOUNDS else y.var())

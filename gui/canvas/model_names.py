"""Names for two models that say how they differ."""

from marginlab import sliders
from marginlab.document import Document
from marginlab.gui.formats import number
from marginlab.solvers.fit import parameters_of
from marginlab.solvers.multiclass import Fitted, Multiclass


def settings_of(solution: Fitted) -> list[str]:
    document = Document(model=solution.model)
    return [
        f"{each.symbol} = {number(sliders.value_of(each, document), 3)}"
        for each in parameters_of(solution.model)
    ]


def told_apart(first: Fitted, second: Fitted) -> tuple[str, str]:
    """Each one's method, with what it has that the other lacks, from the first way they differ."""
    if first.method.name != second.method.name:
        return first.method.title, second.method.title
    for mine, yours in zip(_traits(first), _traits(second), strict=True):
        if mine != yours:
            break
    own = ([each for each in a if each not in b] for a, b in ((mine, yours), (yours, mine)))
    one, other = (", ".join([first.method.title, *each]) for each in own)
    return one, other


def _traits(solution: Fitted) -> tuple[tuple[str, ...], ...]:
    model = solution.model
    switches = ("no offset",) * (not model.offset) + ("standardised",) * model.standardize
    strategy = (solution.strategy,) if isinstance(solution, Multiclass) else ()
    stated = model.class_weights
    weights = stated if stated == "balanced" else f"weights {' : '.join(map(number, stated))}"
    return (
        (solution.space.kernel.title,),
        (*settings_of(solution), *switches, *strategy, *[weights] * bool(stated)),
    )

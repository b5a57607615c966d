"""The fit from the dual's side: the Gram matrix, the multipliers and the two objectives."""

from dataclasses import dataclass

import numpy as np

from marginlab.analysis import Analysis
from marginlab.notation import Notation
from marginlab.solvers.arrays import Floats, Indices
from marginlab.solvers.losses import Squared
from marginlab.solvers.monomials import subscript
from marginlab.solvers.parameters import REG_GAMMA
from marginlab.solvers.solution import Solution
from marginlab.studies import evenly

MOST_SHOWN = 120  # rows of the Gram matrix
MOST_WRITTEN_OUT = 8  # points of a ridge system


@dataclass(frozen=True, eq=False)
class Multipliers:
    """The dual in one parametrisation. Arrays are (n,), in the points' order."""

    title: str
    objective: str  # the primal that it belongs to
    alpha: Floats
    beta: Floats | None  # of the constraints ξ ≥ 0
    limit: float | None  # α + β
    balance_title: str
    balance: float  # 0 at the optimum, if there is an offset
    primal: float
    dual: float | None

    def objective_in(self, notation: Notation) -> str:
        is_gamma = notation.strength == REG_GAMMA
        return self.objective.replace("λ·½", "γ") if is_gamma else self.objective


@dataclass(frozen=True, eq=False)
class System:
    """matrix · unknowns = targets."""

    formula: str  # LaTeX
    matrix: Floats
    names: tuple[str, ...]
    unknowns: Floats
    targets: Floats


@dataclass(frozen=True, eq=False)
class Dual:
    shown: Indices  # the point of each row and column of `gram`; if many, by class and then by x
    gram: Floats
    parametrisations: tuple[Multipliers, ...]  # none where the fit has no multipliers
    system: System | None
    note: str


def dual(analysis: Analysis) -> Dual:
    solution = analysis.solution
    shown = rows_shown(solution)
    with np.errstate(over="ignore", invalid="ignore"):
        gram = solution.space.gram(solution.X[shown])
    return Dual(shown, gram, _multipliers(solution), _system(solution), _note(solution, len(shown)))


def rows_shown(solution: Solution) -> Indices:
    """The points of a picture of K: by class and then by x, or by number if there are few."""
    classes = solution.y if solution.model.task == "classify" else np.zeros(len(solution.y))
    shown = np.lexsort((solution.X[:, 0], classes))[evenly(len(classes), MOST_SHOWN)]
    return np.sort(shown) if len(shown) <= MOST_WRITTEN_OUT else shown


def _multipliers(solution: Solution) -> tuple[Multipliers, ...]:
    if (coefficients := solution.coefficients) is None:
        return ()
    is_svm = solution.method.has_support and solution.model.task == "classify"

    def form(title: str, objective: str, scale: float, weight: float, top: float) -> Multipliers:
        """`scale` turns c into α, and `weight` the λ form into this objective."""
        signed = scale * coefficients
        alpha = np.abs(signed) if is_svm else signed
        lower = solution.dual_objective
        return Multipliers(
            title=title,
            objective=objective,
            alpha=alpha,
            beta=np.maximum(top * solution.weights - np.abs(alpha), 0.0) if top else None,
            limit=None if solution.is_weighted else top or None,
            balance_title="Σ αᵢyᵢ" if is_svm and solution.method.labelled else "Σ αᵢ",
            balance=float(signed.sum()),
            primal=weight * solution.objective,
            dual=None if lower is None else weight * lower,
        )

    strength, n = solution.reg_lambda, len(coefficients)
    v = "·v" * solution.is_weighted  # each point's weight
    if solution.method.fits_margin:
        box = "0 ≤ α ≤ v" if v else "0 ≤ α ≤ 1"
        return (form(box, f"½‖w‖² − νnρ + Σ {v[1:]}ξ", strength, 1.0, 1.0),)
    if solution.method.hard:
        return (form("α ≥ 0", "½‖w‖²", 1.0, 1.0, 0.0),)
    if not solution.method.has_support:
        return (form("f = Σ αᵢk(x, xᵢ) + b", f"λ·½‖w‖² + Σ loss{v}", 1.0, 1.0, 0.0),)
    box = "0 ≤ α" if is_svm else "|α|"
    return (
        form(f"{box} ≤ C{v}", f"½‖w‖² + C Σ ξ{v}", 1.0, 1 / strength, 1 / strength),
        form(f"{box} ≤ 1/n{v}", f"γ‖w‖² + mean ξ{v}", strength / n, 1 / n, 1 / n),
    )


def _is_ridge(solution: Solution) -> bool:
    return solution.coefficients is not None and isinstance(solution.loss, Squared)


def _system(solution: Solution) -> System | None:
    n, alpha = len(solution.y), solution.coefficients
    if alpha is None or not _is_ridge(solution) or n > MOST_WRITTEN_OUT or solution.is_weighted:
        return None
    matrix = solution.space.gram(solution.X) + solution.reg_lambda / 2 * np.eye(n)
    names = tuple(f"α{subscript(index + 1)}" for index in range(n))
    if not solution.model.offset:
        return System(r"(K + \gamma I) \alpha = y", matrix, names, alpha, solution.y)
    return System(
        _blocks(r"K + \gamma I & 1 \\ 1' & 0", r"\alpha \\ b", r"y \\ 0"),
        np.block([[matrix, np.ones((n, 1))], [np.ones((1, n)), np.zeros((1, 1))]]),
        (*names, "b"),
        np.append(alpha, solution.fitted_b),
        np.append(solution.y, 0.0),
    )


def normal_equations(solution: Solution) -> System | None:
    """Where the gradient of ‖y − Xw − 1b‖² + γ‖w‖² is 0. None for any other objective."""
    X, w = solution.space.features(solution.X), solution.fitted_w
    is_squared = isinstance(solution.loss, Squared) and solution.method.penalty != "l1"
    if X is None or w is None or not is_squared or solution.is_weighted:
        return None
    names = ("w",) if len(w) == 1 else tuple(f"w{subscript(k + 1)}" for k in range(len(w)))
    ridge = np.full(len(w), solution.reg_lambda / 2)
    corner = r"X'X + \gamma I" if solution.reg_lambda else "X'X"
    formula = rf"({corner}) w = X'y"
    if solution.model.offset:
        X, w = np.column_stack([X, np.ones(len(X))]), np.append(w, solution.fitted_b)
        names, ridge = (*names, "b"), np.append(ridge, 0.0)
        formula = _blocks(rf"{corner} & X'1 \\ 1'X & n", r"w \\ b", r"X'y \\ 1'y")
    return System(formula, X.T @ X + np.diag(ridge), names, w, X.T @ solution.y)


def _blocks(*matrices: str) -> str:
    spaced = (each.replace("&", r"\ & \ ") for each in matrices)
    return "{} {} = {}".format(*(rf"\begin{{bmatrix}} {m} \end{{bmatrix}}" for m in spaced))


def _note(solution: Solution, shown: int) -> str:
    n, notes = len(solution.y), []
    if shown < n:
        notes.append(f"The matrix shows {shown} of the {n:,} points.")
    if not solution.has_fit:
        notes.append(solution.message)
    elif solution.method.penalty == "l1":
        notes.append("With an l1 penalty, f is not a sum of kernel terms.")
    elif solution.coefficients is None:
        notes.append("The dual needs a penalty: choose a method with λ above 0.")
    elif _is_ridge(solution) and solution.is_weighted:
        notes.append("With weights v, the γ on the diagonal of the linear system becomes γ/vᵢ.")
    elif _is_ridge(solution) and n > MOST_WRITTEN_OUT:
        notes.append(f"With {MOST_WRITTEN_OUT} points or fewer, the linear system is written out.")
    return " ".join(notes)

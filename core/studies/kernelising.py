"""From ridge's equations in w to those in α, a line at a time, with both sides in numbers."""

from dataclasses import dataclass

import numpy as np

from marginlab.analysis import Analysis
from marginlab.document import Document
from marginlab.solvers.arrays import Floats, Indices, Progress, unwatched
from marginlab.solvers.fit import fit
from marginlab.solvers.losses import Squared
from marginlab.solvers.model import Model
from marginlab.studies.dual import rows_shown

MOST_POINTS = 2000


@dataclass(frozen=True, eq=False)
class Equation:
    reason: str
    formula: str  # LaTeX
    left: Floats
    right: Floats


@dataclass(frozen=True, eq=False)
class Kernelising:
    """All but the last line are about the plain inner product. The last has the scene's kernel."""

    document: Document
    lines: tuple[Equation, ...]
    shown: Indices  # the points that the arrays below have rows for
    X: Floats
    scatter: Floats  # X'X, of all the points
    alpha: Floats
    w: Floats
    gram: Floats  # of the scene's kernel


def kernelising(analysis: Analysis, progress: Progress = unwatched) -> Kernelising:
    solution = analysis.solution
    if not solution.has_fit:
        raise ValueError(solution.message)
    if not isinstance(solution.loss, Squared) or (c := solution.coefficients) is None:
        raise ValueError("These are ridge's equations. Choose Ridge or Fisher, with γ above 0.")
    if solution.is_weighted:
        raise ValueError("These equations have every point count alike. Remove the weights.")
    if len(c) > MOST_POINTS:
        raise ValueError(f"K would be too large to hold. Use {MOST_POINTS:,} points or fewer.")
    space, y, gamma = solution.space, solution.y, solution.reg_lambda / 2
    X = space.features(solution.X)
    X = space.inputs(solution.X) if X is None else X
    model = Model("regress", "ridge", strength=2 * gamma, offset=solution.model.offset)
    plain = fit(X, y, model, None, progress)
    if plain.w is None or plain.coefficients is None:
        raise ValueError(plain.message)
    w, alpha, b = plain.w, plain.coefficients, np.full(len(y), plain.b)
    scatter, K, gram = X.T @ X, X @ X.T, space.gram(solution.X)
    ridged = scatter + gamma * np.eye(len(w))

    def plus(term: str) -> str:
        return f" + {term}" if model.offset else ""

    in_w, in_x = plus("X'1b") + " = X'y", plus("XX'1b") + " = XX'y"
    multiplied = K @ (K @ alpha + gamma * alpha + b), K @ y
    lines = (
        Equation("The gradient is 0", rf"(X'X + \gamma I) w{in_w}", ridged @ w + X.T @ b, X.T @ y),
        Equation(
            "So w is a sum of the points",
            rf"w = X'\alpha, \quad \alpha = (y - Xw{plus('1b').replace('+', '-')}) / \gamma",
            w,
            X.T @ (y - X @ w - b) / gamma,
        ),
        Equation(
            "Put in w = X′α",
            rf"(X'X + \gamma I) X'\alpha{in_w}",
            ridged @ X.T @ alpha + X.T @ b,
            X.T @ y,
        ),
        Equation("Multiply by X", rf"XX'(XX' + \gamma I) \alpha{in_x}", *multiplied),
        Equation("Write K for XX′", rf"K (K + \gamma I) \alpha{plus('K1b')} = Ky", *multiplied),
        Equation(
            "It is enough to solve this, for any kernel",
            rf"(K + \gamma I) \alpha{plus('1b')} = y",
            gram @ c + gamma * c + solution.fitted_b,
            y,
        ),
    )
    shown = rows_shown(solution)
    part = gram[np.ix_(shown, shown)]
    return Kernelising(analysis.document, lines, shown, X[shown], scatter, alpha[shown], w, part)

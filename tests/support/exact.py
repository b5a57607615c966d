"""Optima in 250-digit arithmetic, by a primal-dual interior-point method on the raw monomials.

It shares no code and no algorithm with Marginlab. Each result comes with its own duality gap.
"""

import itertools
import math
from decimal import Context, Decimal, localcontext

import numpy as np

ZERO, ONE = Decimal(0), Decimal(1)


def far_problem(random, regress):
    """A few points near 0, 50 or 2000, and mostly one more with a coordinate far too large."""
    n, centre = random.integers(4, 12), random.choice([0, 50, 2000])
    points = centre + np.round(random.uniform(-5, 5, (n + 1, 2)), random.integers(0, 3))
    if random.random() < 0.9:
        axis = random.integers(2)
        points[-1, axis] = (points[-1, axis] or 1) * 10.0 ** random.integers(4, 18)
    labels = np.append([-1.0, 1.0], random.choice([-1.0, 1.0], n - 1))
    return (points[:, :1], points[:, 1]) if regress else (points, labels)


def _monomials(X, degree, offset):
    columns = [
        np.prod(X[:, list(chosen)], axis=1)
        for size in range(1, degree + 1)
        for chosen in itertools.combinations_with_replacement(range(X.shape[1]), size)
    ]
    return np.column_stack([np.full(len(X), ONE)] * offset + columns)


def _solve(matrix, right):
    work = np.column_stack([matrix, right])
    for k in range(len(work)):
        work[k] /= work[k, k]
        others = np.arange(len(work)) != k
        work[others] -= np.outer(work[others, k], work[k])
    return work[:, -1]


def _with_hinges(H, g, A, targets, limits):
    """min ½u'Hu − g'u + Σ limits·max(0, targets − Au), following the central path."""
    u, alpha = np.full(len(g), ZERO), limits / 2
    if not len(A):
        return _solve(H, g)
    slack, surplus = np.abs(targets) + 1, np.abs(targets) + 1
    for _ in range(600):
        beta = limits - alpha
        mu = (alpha @ surplus + beta @ slack) / len(A) / 2
        aim = mu / (1000 if _ % 2 else 10)
        weights = 1 / (surplus / alpha + slack / beta)
        right = targets - A @ u + aim / alpha - aim / beta
        step = _solve(H + A.T @ (weights[:, None] * A), g - H @ u + (alpha + weights * right) @ A)
        change = weights * (right - A @ step)
        widen = (aim - surplus * change) / alpha - surplus
        loosen = (aim + slack * change) / beta - slack
        ratios = np.concatenate([change / alpha, -change / beta, widen / surplus, loosen / slack])
        length = min(ONE, Decimal("0.995") / max(-ratios.min(), Decimal("0.1")))
        u, alpha = u + length * step, alpha + length * change
        surplus, slack = surplus + length * widen, slack + length * loosen
        if mu < Decimal("1e-60") and length == 1:
            return u
    raise AssertionError("the reference did not converge")


def optimum(X, y, method, degree, offset, strength, epsilon=0.1):
    """The least objective, or None where there is no hard margin."""
    with localcontext(Context(prec=250, Emin=-(10**17), Emax=10**17)):
        X, y = (np.vectorize(lambda v: Decimal(repr(float(v))))(each) for each in (X, y))
        F, strength = _monomials(X, degree, offset), Decimal(strength)
        n, d = F.shape
        is_l1, is_weight = method in ("lasso", "l1-svm", "l1-logistic"), np.arange(d) >= offset
        l2 = np.where(is_weight, ZERO if is_l1 else strength, ZERO)
        ridge = np.diag(l2 + Decimal("1e-70"))
        units = np.diag(np.full(d, ONE))[is_weight & is_l1]
        A, targets = np.vstack([units, -units]), np.full(2 * len(units), ZERO)
        limits = np.full(len(A), strength)

        def penalty(u):
            return l2 @ (u * u) / 2 + strength * np.abs(units @ u).sum()

        if "logistic" in method:
            return float(_logistic(F * y[:, None], ridge, (A, targets, limits), penalty))
        if method in ("fisher", "ridge", "least-squares", "lasso"):
            u = _with_hinges(2 * F.T @ F + ridge, 2 * y @ F, A, targets, limits)
            return float(penalty(u) + (y - F @ u) @ (y - F @ u))
        rows, wanted = F * y[:, None], np.full(n, ONE)
        if method == "svr":
            rows, wanted = np.vstack([F, -F]), np.append(y, -y) - Decimal(repr(epsilon))
        price = Decimal("1e30") if method == "hard-svm" else ONE
        hinges = np.vstack([rows, A]), np.append(wanted, targets)
        u = _with_hinges(ridge, 0 * l2, *hinges, np.append(np.full(len(rows), price), limits))
        loss = np.maximum(wanted - rows @ u, ZERO).sum()
        if method == "hard-svm":
            return float(penalty(u)) if loss < 1e-20 else None
        return float(penalty(u) + loss)


def _logistic(rows, ridge, l1, penalty):
    """Newton's method. A margin's exponential needs few digits, and is slow with many."""
    short, ln2 = Context(prec=40, Emin=-(10**17), Emax=10**17), Decimal(math.log(2))
    odds = np.vectorize(lambda margin: short.exp(-min(abs(margin), 10**4)))
    softplus = np.vectorize(lambda each: each if each < 1e-20 else short.ln(1 + each))

    def objective(u):
        return penalty(u) + (np.maximum(-rows @ u, ZERO) + softplus(odds(rows @ u))).sum() / ln2

    u = np.full(rows.shape[1], ZERO)
    for _ in range(400):
        small, value = odds(rows @ u), objective(u)
        wrong = np.where(rows @ u > 0, small, ONE) / (1 + small) / ln2
        H = rows.T @ ((small / (1 + small) ** 2 / ln2)[:, None] * rows)
        step = _with_hinges(H + ridge, wrong @ rows + H @ u, *l1) - u
        # A far point can hold the others back while its own loss is far too small to see.
        if value < 1e-30 or np.abs(rows @ step)[small > 1e-130].max(initial=ZERO) < 1e-8:
            return value
        length = ONE
        while objective(u + length * step) > value * (1 + Decimal("1e-35")):
            length /= 4
        while length >= 1 and objective(u + 2 * length * step) < objective(u + length * step):
            length *= 2
        u = u + length * step
    raise AssertionError("the reference did not converge")

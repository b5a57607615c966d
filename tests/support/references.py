"""The same problems, written out for other people's solvers."""

import clarabel
import mpmath
import numpy as np
from scipy import sparse
from scipy.optimize import linprog
from scipy.spatial.distance import cdist
from sklearn.preprocessing import PolynomialFeatures

from marginlab.solvers.kernels import COEF0, DEGREE, FEATURES, SIGMA


def features(X, degree):
    return PolynomialFeatures(degree, include_bias=False).fit_transform(X)


def gram(model, X, Z):
    return {
        "linear": lambda: features(X, model.value(FEATURES)) @ features(Z, model.value(FEATURES)).T,
        "poly": lambda: (X @ Z.T + model.value(COEF0)) ** model.value(DEGREE),
        "rbf": lambda: np.exp(-cdist(X, Z, "sqeuclidean") / (2 * model.value(SIGMA) ** 2)),
        "laplacian": lambda: np.exp(-cdist(X, Z, "cityblock") / model.value(SIGMA)),
    }[model.kernel]()


def svm_dual_value(K, y, upper, offset):
    """The optimum of ½‖w‖² + CΣξ, from Clarabel."""
    n = len(y)
    rows = [y[None]] * offset + [-np.eye(n)] + [np.eye(n)] * (upper is not None)
    limits = [0.0] * (offset + n) + [upper] * (n * (upper is not None))
    cones = [clarabel.ZeroConeT(1)] * offset + [clarabel.NonnegativeConeT(len(limits) - offset)]
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    settings.tol_gap_rel = settings.tol_gap_abs = settings.tol_feas = 1e-10
    P, A = sparse.csc_matrix(np.triu(K * np.outer(y, y))), sparse.csc_matrix(np.vstack(rows))
    found = clarabel.DefaultSolver(P, -np.ones(n), A, np.array(limits), cones, settings).solve()
    return -found.obj_val


def nu_svm_dual_value(K, y, nu=0.5):
    """The greatest −½a'Qa, from Clarabel."""
    n = len(y)
    A = sparse.csc_matrix(np.vstack([y, np.ones(n), -np.eye(n), np.eye(n)]))
    limits = np.concatenate([[0, nu * n], np.zeros(n), np.ones(n)])
    cones = [clarabel.ZeroConeT(2), clarabel.NonnegativeConeT(2 * n)]
    settings = clarabel.DefaultSettings()
    settings.verbose = False
    P = sparse.csc_matrix(np.triu(K * np.outer(y, y)))
    return -clarabel.DefaultSolver(P, np.zeros(n), A, limits, cones, settings).solve().obj_val


def l1_svm_value(F, y, reg_lambda, offset):
    n, d = F.shape
    A = np.hstack([F, -F, np.full((n, 1), float(offset))]) * y[:, None]
    costs = [reg_lambda] * (2 * d) + [0.0] + [1.0] * n
    limits = [(0, None)] * (2 * d) + [(None, None)] + [(0, None)] * n
    return linprog(costs, -np.hstack([A, np.eye(n)]), -np.ones(n), bounds=limits).fun


def is_separable(F, y, offset):
    A = np.column_stack([F, np.full(len(y), float(offset))]) * y[:, None]
    return linprog(np.zeros(A.shape[1]), -A, -np.ones(len(y)), bounds=(None, None)).status == 0


def exact_polynomial_ridge(X, y, degree, gamma, offset):
    """f at the points and ‖w‖ for the kernel (x·z + 1)^degree, in 200-digit arithmetic."""
    with mpmath.workdps(200):
        points, n = mpmath.matrix(X.tolist()), len(y)
        K = (points * points.T).apply(lambda product: (product + 1) ** degree)
        system = mpmath.ones(n + 1) * offset
        system[:n, :n], system[n, n] = K + gamma * mpmath.eye(n), int(not offset)
        found = mpmath.lu_solve(system, mpmath.matrix([*y.tolist(), 0]))
        sums = K * found[:n]
        values = [float(value + found[n]) for value in sums]
        return np.array(values), float(mpmath.sqrt((found[:n].T * sums)[0]))

"""The kernels k(x, z) = ⟨φ(x), φ(z)⟩. Each holds its own parameters: Gaussian(sigma=0.5)."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import lru_cache
from typing import ClassVar

import numpy as np

from marginlab.solvers import monomials
from marginlab.solvers.arrays import Floats, exp_or_zero, squared_lengths
from marginlab.solvers.parameters import FINE, Parameter, ladder

# fmt: off
SIGMA = Parameter("sigma", "σ", "Width of the kernel, in the units of the points",
                  ladder(0.01, 10, FINE), unit="input", word="width")
DEGREE = Parameter("degree", "P", "Degree of the polynomial kernel",
                   tuple(range(1, 13)), default=3, integer=True, maximum=30, word="degree")
COEF0 = Parameter("coef0", "A", "Constant of the polynomial kernel",
                  (0.0, *ladder(0.1, 10)), default=1.0, allows_zero=True, word="constant")
FEATURES = Parameter("features", "D", "Use the monomials of degree 1 to D as features",
                     tuple(range(1, 16)), default=1, integer=True, maximum=30, word="degree")
# fmt: on


class Kernel(ABC):
    """A kernel is a frozen dataclass with one field for each of its `parameters`."""

    name: ClassVar[str]
    title: ClassVar[str]
    help: ClassVar[str]
    formula: ClassVar[str]  # LaTeX
    parameters: ClassVar[tuple[Parameter, ...]] = ()
    explicit: ClassVar[bool] = False  # its features are the user's own, so there is a w to show
    local: ClassVar[bool] = False  # see `Bump`

    @abstractmethod
    def __call__(self, X: Floats, Z: Floats) -> Floats:
        """k at each pair of a row of X (n, d) and a row of Z (m, d), of shape (n, m)."""

    @abstractmethod
    def diagonal(self, X: Floats) -> Floats:
        """k(x, x) at each row."""


class Series(Kernel):
    """k(x, z) = Σ weightⱼ·mⱼ(x)·mⱼ(z) over the monomials mⱼ up to a degree."""

    degree: int

    @abstractmethod
    def weights(self, dimensions: int) -> Floats:
        """One for each monomial of so many inputs, the constant first."""


@dataclass(frozen=True)
class Bump(Kernel):
    """k(x, x) = 1, and k is a product over the axes of functions of x − z that fall to 0.

    Such a kernel can take any values on distinct points.
    """

    parameters = (SIGMA,)
    local = True
    sigma: float

    def diagonal(self, X: Floats) -> Floats:
        return np.ones(len(X))


@dataclass(frozen=True)
class Linear(Series):
    name, title = "linear", "Linear"
    help = "A straight boundary, or a curved one on explicit monomial features"
    formula = r"k(x, z) = x \cdot z"
    parameters = (FEATURES,)
    explicit = True
    features: int = 1

    def __post_init__(self) -> None:
        object.__setattr__(self, "degree", self.features)

    def phi(self, X: Floats) -> Floats:
        """The features, one row a point: the monomials of degree 1 to D."""
        return X if self.features == 1 else monomials.evaluate(X, self.features)[:, 1:]

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return self.phi(X) @ self.phi(Z).T

    def diagonal(self, X: Floats) -> Floats:
        return squared_lengths(self.phi(X))

    def weights(self, dimensions: int) -> Floats:
        return np.append(0.0, np.ones(monomials.count(dimensions, self.features) - 1))


@dataclass(frozen=True)
class Polynomial(Series):
    name, title = "poly", "Polynomial"
    help = "Every monomial up to a degree, without writing them out"
    formula = r"k(x, z) = (x \cdot z + A)^P"
    parameters = (DEGREE, COEF0)
    degree: int = 3
    coef0: float = 1.0

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return (X @ Z.T + self.coef0) ** self.degree

    def diagonal(self, X: Floats) -> Floats:
        return (squared_lengths(X) + self.coef0) ** self.degree

    def weights(self, dimensions: int) -> Floats:
        coefficients, powers = _multinomials(dimensions, self.degree)
        return coefficients * np.float64(self.coef0) ** powers


class Gaussian(Bump):
    name, title = "rbf", "Gaussian (rbf)"
    help = "A smooth bump of width σ on each point"
    formula = r"k(x, z) = \exp\left(-\frac{\|x - z\|_2^2}{2\sigma^2}\right)"

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return exp_or_zero(_distances(X, Z, np.square, times=-0.5 / self.sigma / self.sigma))


class Laplacian(Bump):
    name, title = "laplacian", "Laplacian"
    help = "A pointed bump of width σ on each point, which gives boundaries with corners"
    formula = r"k(x, z) = \exp\left(-\frac{\|x - z\|_1}{\sigma}\right)"

    def __call__(self, X: Floats, Z: Floats) -> Floats:
        return exp_or_zero(_distances(X, Z, np.abs, times=-1.0 / self.sigma))


KERNELS: dict[str, type[Kernel]] = {
    kernel.name: kernel for kernel in (Linear, Polynomial, Gaussian, Laplacian)
}


def _distances(X: Floats, Z: Floats, size: np.ufunc, times: float) -> Floats:
    """times·Σ size(x − z) over the axes. Differences keep their digits far from the origin."""
    total = X[:, 0, None] - np.ascontiguousarray(Z[:, 0])
    size(total, out=total)
    for axis in range(1, X.shape[1]):
        part = X[:, axis, None] - np.ascontiguousarray(Z[:, axis])
        total += size(part, out=part)
    total *= times
    return total


@lru_cache(maxsize=16)
def _multinomials(dimensions: int, degree: int) -> tuple[Floats, Floats]:
    """For each monomial, its multinomial coefficient and the power of A beside it."""
    rows = [[*row, degree - sum(row)] for row in monomials.exponents(dimensions, degree).tolist()]
    coefficients = [math.factorial(degree) / math.prod(map(math.factorial, row)) for row in rows]
    return np.array(coefficients), np.array([float(row[-1]) for row in rows])

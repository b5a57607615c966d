"""A loss in which point i counts vᵢ times. The engines and the certificate take it like any other.

loss   vᵢ·loss(f)        slope, curvature and the limits of the dual point   vᵢ times theirs
Fenchel gap at the dual point α   vᵢ times the plain one at α/vᵢ
"""

from marginlab.solvers.arrays import Floats
from marginlab.solvers.losses import Loss, SmoothLoss


def weighted(loss: Loss, weights: Floats) -> Loss:
    """The loss of exactly these n points, each times its weight."""
    if (weights == 1).all():
        return loss
    return (_WeightedSmooth if loss.smooth else _Weighted)(loss, weights)


class _Weighted(Loss):
    def __init__(self, plain: Loss, weights: Floats) -> None:
        self._plain, self._weights, self.unattained = plain, weights, plain.unattained
        self.title, self.formula = plain.title, rf"v_i \, {plain.formula}"

    def __call__(self, y: Floats, f: Floats) -> Floats:
        return self._weights * self._plain(y, f)

    def neg_gradient(self, y: Floats, f: Floats) -> Floats:
        return self._weights * self._plain.neg_gradient(y, f)

    def fenchel_gap(self, y: Floats, f: Floats, dual: Floats) -> Floats:
        return self._weights * self._plain.fenchel_gap(y, f, dual / self._weights)

    def kinks(self, y: Floats) -> tuple[Floats, ...]:
        return self._plain.kinks(y)

    def dual_limits(self, y: Floats) -> tuple[Floats, Floats]:
        lowest, highest = self._plain.dual_limits(y)
        return self._weights * lowest, self._weights * highest


class _WeightedSmooth(_Weighted, SmoothLoss):
    def curvature(self, y: Floats, f: Floats) -> Floats:
        assert isinstance(self._plain, SmoothLoss)
        return self._weights * self._plain.curvature(y, f)

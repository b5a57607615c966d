"""A bound is a guarantee only if the settings were fixed before its sample was seen, or paid for.

`sampling` fixes them, `record` notes each later choice, `seen` keeps that record through undo, and
`status` gives the verdict and each bound's share of δ.
"""

from marginlab.guarantee.record import TUNED, as_tuned, track
from marginlab.guarantee.sampling import draw, fixed_in_advance, for_task, resample
from marginlab.guarantee.seen import Seen
from marginlab.guarantee.status import GuaranteeStatus, status_of

__all__ = [
    "TUNED",
    "GuaranteeStatus",
    "Seen",
    "as_tuned",
    "draw",
    "fixed_in_advance",
    "for_task",
    "resample",
    "status_of",
    "track",
]

"""Everything that a view is drawn from."""

from dataclasses import dataclass

from marginlab.analysis import Analysis
from marginlab.box import Box
from marginlab.dataset import Dataset
from marginlab.document import Document
from marginlab.extras import Extras
from marginlab.frames import Frame
from marginlab.gui.theme import Theme
from marginlab.notation import STANDARD, Notation
from marginlab.populations.floor import Floor
from marginlab.studies.leave_one_out import LeftOut


@dataclass(frozen=True, eq=False)
class Context:
    """The document may be newer than the frame, so marks of the fit use the frame's own points."""

    document: Document
    theme: Theme
    box: Box  # the part of the plane that the canvas shows
    frame: Frame | None = None
    extras: Extras | None = None
    cloud: Dataset | None = None  # the population
    left_out: LeftOut | None = None
    concealed: bool = False  # a lesson hides the fit for now
    notation: Notation = STANDARD
    floor: Floor | None = None  # of the population
    positive: str = "+1"  # the class for which f is above 0

    @property
    def analysis(self) -> Analysis | None:
        return self.frame.analysis if self.frame else None

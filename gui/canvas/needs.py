"""What a teaching view or a layer needs of a document, and what to say when it is lacking."""

from enum import Flag, auto

from marginlab.analysis import is_multiclass
from marginlab.document import Document


class Needs(Flag):
    """Whatever declares nothing needs it all, so that it refuses rather than misleads."""

    NOTHING = 0
    TWO_CLASSES = auto()  # or a regression: the fit is one real function
    PLOTTED_FIT = auto()  # its inputs are those on screen, so the picture is not a slice
    PLANE = auto()  # in a classification, an input is plotted upwards, and not the label
    ALL = TWO_CLASSES | PLOTTED_FIT | PLANE

    def unmet(self, document: Document, subject: str = "This view") -> str:
        """What is lacking and what to do about it. Empty if nothing is."""
        points, task = document.points, document.model.task
        if Needs.TWO_CLASSES in self and is_multiclass(points, document.model):
            return (
                f"{subject} is for two classes, and these points have {len(points.classes)}. "
                "Import them as one class against the rest, or draw a sample."
            )
        if Needs.PLANE in self and task == "classify" and points.roles.up is None:
            has_another = len(points.columns) > 1
            remedy = "Under Columns, choose one to plot up." if has_another else "Draw a sample."
            return f"{subject} needs two inputs, and only one is plotted. {remedy}"
        if Needs.PLOTTED_FIT in self and points.roles.is_slice(task):
            return (
                f"{subject} needs a fit that the picture shows whole, and this is a slice. "
                "Under Columns, fit those on screen."
            )
        return ""

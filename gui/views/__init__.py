"""The table of teaching views."""

from marginlab.gui.views.base import View
from marginlab.gui.views.compare import CompareView
from marginlab.gui.views.dual import DualView
from marginlab.gui.views.losses import LossesView
from marginlab.gui.views.manual_fit import ManualFitView
from marginlab.gui.views.rademacher import RademacherView
from marginlab.gui.views.repeat import RepeatView
from marginlab.gui.views.sweep import SweepView

VIEWS: dict[str, type[View]] = {
    view.name: view
    for view in (
        CompareView,
        LossesView,
        SweepView,
        RademacherView,
        DualView,
        ManualFitView,
        RepeatView,
    )
}

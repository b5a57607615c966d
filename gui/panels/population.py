"""The controls of the population that the points are drawn from."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from marginlab import guarantee
from marginlab.document import SampleSpec
from marginlab.gui.panels.parameter_slider import NAME_WIDTH, ParameterSlider
from marginlab.gui.state import parameter_values
from marginlab.gui.state.session import Session
from marginlab.gui.widgets.basic import Chooser, button, column, holder, label, row
from marginlab.gui.widgets.numbers import NumberField
from marginlab.populations import DRAWING, POPULATIONS
from marginlab.populations.distributions import Population
from marginlab.sliders import positions
from marginlab.solvers.kernels import SIGMA
from marginlab.studies.edits import only_plotted

_NONE = ("", "None: my own points", "Points placed by hand or read from a file")
_USE_DRAWING = "Use my drawing as the population"
_NO_DRAWING = "Draw some points first: they become the population."
_NO_PLANE = "A population lives in the plane, so it needs two plotted columns."
_FIRST_SIZE = 50


class PopulationPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._store = session, session.store
        self._shown: object = ()
        help = "Draw the points at random, so that the bounds become guarantees"
        self.chooser = Chooser("Population", help, self.choose)
        self.sliders = {
            each: ParameterSlider(session, each) for each in parameter_values.SPEC_FIELDS
        }
        self.seed = NumberField("Seed", "The same seed gives the same sample", self._set_seed)
        self.seed.refused.connect(session.notice)
        self.resample_button = button("Resample", "Draw a new sample (R)", self.resample)
        caption = label("seed")
        caption.setMinimumWidth(NAME_WIDTH)
        seeding = row(caption, self.seed, None, self.resample_button)
        self._details = holder(column(*self.sliders.values(), seeding, spacing=5))
        self.setLayout(column(self.chooser, self._details, spacing=5))
        self._store.changed.connect(self._refresh)
        self._refresh()

    def choose(self, name: str) -> None:
        document = self._store.document
        old = document.provenance.spec if document.provenance else None
        if name == (old.population if old else ""):
            return
        if not name:
            self._store.revise("Leave Population", provenance=None)
        elif name == DRAWING.name:
            self.use_drawing()
        else:
            self._draw(name)

    def use_drawing(self) -> None:
        points = self._store.document.points
        try:
            if len(points) < 2 or points.roles.up is None:
                raise ValueError(_NO_DRAWING if len(points) < 2 else _NO_PLANE)
            self._draw(DRAWING.name)
        except ValueError as refusal:
            self._session.notice.emit(str(refusal))
            self._shown = ()
            self._refresh()

    def resample(self) -> None:
        if self._store.document.provenance:
            self._store.edit("Resample", self._store.seen.resample(self._store.document))

    def _draw(self, name: str) -> None:
        document, population = only_plotted(self._store.document), POPULATIONS[name]
        if document.provenance:
            old = document.provenance.spec
        else:
            old = SampleSpec(name, 0, _FIRST_SIZE, self._store.seen.new_seed())
        drawing = document.points.unnamed() if population is DRAWING else None
        spec = replace(old, population=name, noise=population.noise, drawing=drawing)
        drawn = guarantee.draw(document, spec)
        if not document.provenance and positions(SIGMA, drawn) != positions(SIGMA, document):
            model = document.model.with_value(SIGMA, None)  # it was in the units of other points
            drawn = guarantee.draw(replace(document, model=model), spec)
        self._store.edit(f"Draw from {population.title}", drawn)

    def _set_seed(self, seed: float) -> None:
        document = self._store.document
        if not (seed.is_integer() and 0 <= seed < 1e15):
            raise ValueError("The seed must be a whole number of 0 or more, of up to 15 digits.")
        if document.provenance:
            spec = replace(document.provenance.spec, seed=int(seed))
            self._store.edit("Change Seed", guarantee.draw(document, spec))

    def _refresh(self) -> None:
        provenance = self._store.document.provenance
        spec = provenance.spec if provenance else None
        if spec is self._shown:
            return
        self._shown, name = spec, spec.population if spec else ""
        options = [(each.name, _title(each, name), each.help) for each in POPULATIONS.values()]
        self.chooser.offer([_NONE, *options], name)
        self._details.setVisible(spec is not None)
        if spec:
            self.seed.show_value(spec.seed)
            for control in self.sliders.values():
                control.refresh()


def _title(population: Population, chosen: str) -> str:
    if population is DRAWING and chosen != population.name:
        return _USE_DRAWING
    return population.title + (" (regression)" if population.task == "regress" else "")

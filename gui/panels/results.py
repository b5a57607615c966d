"""The numbers of the fit, and its errors and bounds at a glance."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QMenu

from marginlab.analysis import Analysis, bound_inputs, setting_of
from marginlab.evaluation import message_of
from marginlab.gui.formats import number, tip
from marginlab.gui.panels import Panel, ledger
from marginlab.gui.panels.bars import BoundBars
from marginlab.gui.panels.class_readings import weighs_classes
from marginlab.gui.panels.readings import completed, detail_rows, fit_rows, flatness, idle_weights
from marginlab.gui.state.session import Session
from marginlab.gui.state.store import CONCEALED
from marginlab.gui.widgets.basic import Badge, Section, check_box, column, holder, label, link, row
from marginlab.gui.widgets.readout import Readout
from marginlab.populations import distribution
from marginlab.populations.floor import Floor
from marginlab.solvers.bounds import bounds_for, textbook
from marginlab.solvers.fit import METHODS, uses_labels

_QUOTED = (
    "This bound is in bold below. The setting picks it, and not its value: the smallest of several "
    "bounds would not hold with the stated confidence."
)
_IN_FULL = "unfolded/All the bounds"
_BALANCE = "A fit can gain by giving up on a rare class. Weights make its errors cost more"
_TEXTBOOK = (
    "Fix B, R and θ or R_y at round values that hold this fit, take the whole δ, and show the "
    "lecture's formula with the numbers put in"
)


class ResultsPanel(Panel):
    explain = Signal(str)  # a bound's id, or COMPLEXITY
    weighed = Signal()  # the classes have been given weights from here

    def __init__(self, session: Session) -> None:
        store = session.store
        signals = session.runner.extras_ready, store.theme_changed, store.layout_changed
        super().__init__(session, *signals, store.stepped)
        self._floor: dict[object, Floor | None] = {}  # it outlives the extras, or it would blink
        self.status = Badge("Status of the fit")
        self.guarantee_status = Badge("Standing of the bound that is quoted")
        self.message, self.statement = label(wrap=True), label(wrap=True)
        self.statement.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.statement.setToolTip(tip(_QUOTED))
        self.key, self.reason = label(role="faint", wrap=True), label(role="faint", wrap=True)
        self.numbers, self.details = Readout("The fit"), Readout("More about the fit")
        self.balance = link("One class is rare. Balance the classes' weights", _BALANCE)
        self.balance.clicked.connect(self._balance)
        self.bars = BoundBars()
        self.bars.picked.connect(self.explain)
        self.textbook = check_box("As in the textbook", _TEXTBOOK, self._as_in_the_textbook)
        self.textbook.setParent(self.bars)
        help = "Choose one to see why it does not apply"
        self.absent = link("Bounds that do not apply", help, self._list_absent)
        self._in_full = session.preferences.text(_IN_FULL) == "True"
        self.detail = link("All the bounds", "Show or hide the other bounds")
        self.detail.clicked.connect(self._toggle_detail)
        self._heading = label(role="heading")
        heading = row(self._heading, None, self.guarantee_status)
        notes = self.key, self.reason, row(self.detail, None, self.absent)
        self._bounds = _part(column(heading, self.statement, self.bars, *notes, spacing=3))
        self.more = Section("More about the fit", self.details, unfolded=False)
        self._more = _part(column(self.more))
        top = row(label("Fit", "heading"), None, self.status)
        parts = top, self.message, self.numbers, row(self.balance, None), self._bounds, self._more
        self.setLayout(column(*parts, None, margin=8, spacing=3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_textbook()

    def _refresh(self) -> None:
        runner, theme = self._runner, self._store.theme
        concealed = self._store.concealed
        analysis = None if concealed else runner.analysis
        solution = analysis.fit if analysis else None
        if concealed:
            self.status.say("", theme.faint)
        elif runner.failure:
            self.status.say("no fit", theme.bad)
        elif solution is None or runner.late:
            self.status.say("fitting…", theme.faint)
        else:
            tone = {"optimal": theme.good, "inexact": theme.bad}.get(solution.status, theme.caution)
            lost = solution.status == "inexact" and not solution.has_fit
            self.status.say("no fit" if lost else solution.status.replace("-", " "), tone)
        plain = solution is None or solution.status == "optimal"
        flaw = (
            runner.failure
            if plain or not analysis
            else message_of(analysis.document.points, analysis.fit)
        )
        if analysis and not flaw:
            flaw = flatness(analysis) or idle_weights(analysis)
        self.message.setText(CONCEALED if concealed else flaw)
        self.message.setVisible(bool(self.message.text()))
        notation = self._store.notation
        focus, document = self._store.layout.focus, self._store.document
        self.numbers.show_rows(fit_rows(analysis, notation, focus) if analysis else [])
        is_free = not (document.model.class_weights or document.lesson or concealed)
        is_soft = not METHODS[document.model.method].hard
        self.balance.setVisible(bool(is_free and is_soft and analysis and weighs_classes(analysis)))
        self.details.show_rows(detail_rows(analysis, notation) if analysis else [])
        for part in (self._bounds, self._more):
            part.setVisible(solution is not None and solution.has_fit)
        if analysis and analysis.fit.has_fit:
            analysis = completed(analysis, runner.extras)
            self._show_statement(analysis)
            self._show_bars(analysis)

    @property
    def _is_brief(self) -> bool:
        """A lesson has its own choice of bounds, and the textbook's stands beside the sharp one."""
        document = self._store.document
        return not (self._in_full or document.lesson or document.bounds.textbook)

    def _toggle_detail(self) -> None:
        self._in_full = not self._in_full
        self._session.preferences.put(_IN_FULL, str(self._in_full))
        self._refresh()

    def _balance(self) -> None:
        model = replace(self._store.document.model, class_weights="balanced")
        self._store.revise("Change Class Weights", model=model)
        self.weighed.emit()

    def _show_statement(self, analysis: Analysis) -> None:
        theme, name = self._store.theme, ledger.quoted_bound(analysis, self._store.document)
        errors = "Errors" if analysis.fit.method.labelled else "False alarms"
        self._heading.setText(f"{errors} and bounds" if name else errors)
        for part in (self.statement, self.reason, self.guarantee_status):
            part.setVisible(name is not None)
        self.key.setVisible(name is not None and not self._is_brief)
        if name:
            status = analysis.guarantee_status.of(name)
            tone = theme.good if status.guarantee else theme.caution
            says_nothing = status.guarantee and analysis.bounds[name].vacuous
            self.guarantee_status.say(status.word, theme.faint if says_nothing else tone)
            self.guarantee_status.setToolTip(tip(status.reason))
            self.reason.setText(status.reason)
            self.statement.setText(self._store.notation.written(analysis.named_statement(name)))
            self.statement.setMinimumHeight(
                3 * self.fontMetrics().lineSpacing()
            )  # or the bars jump

    def _show_bars(self, analysis: Analysis) -> None:
        document, extras = analysis.document, self._runner.extras
        spec = document.provenance.spec if document.provenance else None
        population = spec and distribution(spec), document.model.task
        if extras:
            self._floor = {population: extras.floor}
        true = extras.true_error if extras else None
        errors = [*ledger.errors(analysis, true, self._floor.get(population))]
        if self._store.document.lesson is None:  # a lesson says which numbers are on show
            runner = self._runner
            errors.append(
                ledger.cross_validated(analysis, runner.cross_validated, runner.validated)
            )
        entries = [*errors, *ledger.bounds(analysis, self._store.document, self._store.notation)]
        entries = [*ledger.in_brief(entries)] if self._is_brief else entries
        full = analysis.vacuous_from
        self.bars.show_entries(entries, full, true.value if true else None, self._store.theme)
        scale = "1," if self._store.classifies else f"{number(full, 2)}, the MSE of predicting 0,"
        mark = " Ticks mark the true error." if spec else ""
        self.key.setText(
            f"A full bar, {scale} says nothing.{mark} The bold bound was picked in advance, as "
            "the least of several is no guarantee. Click a bound for its proof."
        )
        self.textbook.setChecked(self._store.document.bounds.textbook)
        self._place_textbook()
        count = len(self._absent())
        self.absent.setText(f"{count} {'bound does' if count == 1 else 'bounds do'} not apply")
        self.absent.setVisible(count > 0 and not self._is_brief)
        self.detail.setText("Fewer bounds" if self._in_full else "All the bounds")
        self.detail.setVisible(not (self._store.document.lesson or document.bounds.textbook))

    def _place_textbook(self) -> None:
        """On the right of the lectures' heading."""
        document = self._store.document
        is_offered = document.shows(textbook.THEOREMS[document.model.task].name)
        if document.model.task == "classify":  # the lectures' theorem is for two classes
            is_offered &= uses_labels(document.model) and not document.points.is_multiclass
        self.textbook.setVisible(is_offered and self.bars.entry(ledger.LECTURES) is not None)
        if not self.textbook.isHidden():
            heading, size = self.bars.row_of(ledger.LECTURES).toRect(), self.textbook.sizeHint()
            top = heading.center().y() + 3 - size.height() // 2
            self.textbook.setGeometry(heading.right() - size.width(), top, *size.toTuple())

    def _as_in_the_textbook(self, on: bool) -> None:
        document, analysis = self._store.document, self._runner.analysis
        inputs = analysis and bound_inputs(document, analysis.solution, analysis.scores)
        if not on:
            self._store.revise("Leave the Textbook", bounds=textbook.freed(document.bounds))
        elif inputs and self._runner.current:
            self._store.revise("As in the Textbook", bounds=textbook.fixed(inputs))
        else:
            self.textbook.setChecked(False)
            self._session.notice.emit("There is no fit to hold yet. Try again when there is.")
            return
        name = textbook.THEOREMS[document.model.task].name
        if on != (self.bars.selected == name):
            self.explain.emit(name)

    def _absent(self) -> dict[str, str]:
        """The titles of the bounds that have no row for want of a value, by id."""
        if (analysis := self._runner.analysis) is None:
            return {}
        return {
            name: theorem.title
            for name, theorem in bounds_for(setting_of(analysis.document)).items()
            if analysis.bounds[name].value is None
            and self._store.document.shows(name)
            and not self.bars.entry(name)
        }

    def _list_absent(self, menu: QMenu) -> None:
        for name, title in self._absent().items():
            menu.addAction(title, partial(self.explain.emit, name))


def _part(layout: QBoxLayout) -> QFrame:
    layout.setContentsMargins(0, 5, 0, 0)
    return holder(layout, "below")

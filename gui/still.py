"""The canvas and the views as pages to export, at any size and in any theme."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QRect
from shiboken6 import delete

from marginlab.box import Box
from marginlab.frames import PictureRequest, draw
from marginlab.gui.canvas import viewport
from marginlab.gui.canvas.composition import compose, for_export, picture_request_of
from marginlab.gui.canvas.context import Context
from marginlab.gui.canvas.layers import LAYERS
from marginlab.gui.figure.export import Page, Placed, hidden_plot, with_numbers, without_legend
from marginlab.gui.figure.marks import Figure
from marginlab.gui.state.session import Session
from marginlab.gui.theme import DARK, LIGHT, Theme
from marginlab.gui.views.chart import ChartView
from marginlab.solvers.arrays import Progress, unwatched
from marginlab.studies.leave_one_out import leave_one_out

USUAL_POINTS = 9.0  # the size of a figure's type, at the theme's scale of 1


@dataclass(frozen=True)
class FigureOptions:
    size: tuple[int, int] = (800, 600)  # pixels, at 96 to the inch
    font_size: float = USUAL_POINTS  # lines and markers grow with it
    dark: bool = False
    legend: bool = True
    point_numbers: bool = False

    @property
    def theme(self) -> Theme:
        return replace(DARK if self.dark else LIGHT, scale=self.font_size / USUAL_POINTS)

    def applied(self, figure: Figure) -> Figure:
        figure = with_numbers(figure, self.theme) if self.point_numbers else figure
        return figure if self.legend else without_legend(figure)


@dataclass(frozen=True)
class Still:
    """A session's scene as it is now. What is missing is computed here, and not in a worker."""

    session: Session
    views: Sequence[ChartView[Any]]
    options: FigureOptions
    progress: Progress = unwatched

    def canvas(self, *, fixed_band: bool = False) -> Page:
        """With what the views lay over it. A `fixed_band` keeps room for any legend."""
        store, runner, theme = self.session.store, self.session.runner, self.options.theme
        rect, inside = QRect(0, 0, *self.options.size), fixed_band and self.options.legend
        request = self._request(Placed(self._canvas(self._context()), rect, inside))
        context = self._context(request)
        if not inside:  # the band is as tall as the legend, which is known only now
            request = self._request(Placed(self._canvas(context), rect))
            context = self._context(request)
        analysis = None if store.concealed else runner.analysis
        if analysis and analysis.solution.has_fit and LAYERS["leave-one-out"].is_on(store.layout):
            left_out = leave_one_out(analysis, request.lattice, self.progress)
            context = replace(context, left_out=left_out)
        with self._posed(request):
            figure = replace(self._canvas(context, with_views=True), box=request.lattice.box)
        return Page([Placed(replace(figure, equal_scales=False), rect, inside)], theme)

    def view(self, view: ChartView[Any], chart: int | None = None) -> Page:
        """Its charts, or one of them. They stand side by side on a page that is wide enough."""
        with replace(self, views=[view])._posed():
            figures = [self.options.applied(each) for each in view.current_figures()]
        figures = figures if chart is None else figures[chart : chart + 1] or figures[-1:]
        (width, height), count = self.options.size, len(figures)
        across = width > 0.8 * count * height
        width, height = (width // count, height) if across else (width, height // count)
        corners = ((at * width, 0) if across else (0, at * height) for at in range(count))
        rects = (QRect(x, y, width, height) for x, y in corners)
        return Page(list(map(Placed, figures, rects)), self.options.theme)

    def _context(self, request: PictureRequest | None = None) -> Context:
        store, runner, extras = self.session.store, self.session.runner, self.session.runner.extras
        frame = draw(runner.analysis, request) if request and runner.analysis else None
        box = request.lattice.box if request else self._box
        cloud, theme = extras.cloud if extras else None, self.options.theme
        return Context(
            store.document,
            theme,
            box,
            frame,
            extras,
            cloud,
            notation=store.notation,
            concealed=store.concealed,
        )

    @property
    def _box(self) -> Box:
        box = viewport.settled(self.session.store.workspace.scene).box
        assert box is not None
        return box

    def _canvas(self, context: Context, *, with_views: bool = False) -> Figure:
        layout = viewport.settled(self.session.store.workspace.scene)
        laid = (view.current_overlay(context) for view in self.views if with_views)
        figure = compose(context, layout, for_export(filter(None, laid)))
        return self.options.applied(
            replace(figure, box=self._box, equal_scales=layout.equal_scales)
        )

    def _request(self, placed: Placed) -> PictureRequest:
        measured = hidden_plot(placed, self.options.theme)
        request = picture_request_of(measured, self.session.store.layout)
        delete(measured)
        return request

    @contextmanager
    def _posed(self, request: PictureRequest | None = None) -> Iterator[None]:
        """For a moment, the views take the page's theme and lattice for the window's."""
        with ExitStack() as stack:
            for view in self.views:
                stack.callback(view.refresh)
            lattice = request.lattice if request else None
            stack.enter_context(self.session.store.posing(self.options.theme, lattice))
            for view in self.views:
                stack.enter_context(view.worked_out(self.progress))
            yield

"""marginlab plot"""

import argparse
import re
from dataclasses import replace

from marginlab import guarantee
from marginlab.analysis import analyse
from marginlab.cli import data_options, fit, inputs, settings, system
from marginlab.document import Scene
from marginlab.lessons import stepping

USAGE = "%(prog)s FILE -o OUT [options]"

EXTENSIONS = (".png", ".svg", ".pdf")
SMALLEST, LARGEST = 200, 8000
SMALLEST_TYPE, LARGEST_TYPE = 4, 72


def configure(parser: argparse.ArgumentParser) -> None:
    data_options.add_file_and_output(parser, EXTENSIONS)
    parser.add_argument(
        "--size", type=_size, default="800x600", metavar="WxH", help="default: 800x600"
    )
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    parser.add_argument("--view", metavar="NAME", help="a teaching view, in place of the canvas")
    parser.add_argument("--step", type=int, metavar="N", help="a lesson's step, counted from 1")
    parser.add_argument("--font-size", type=_points, default=9, metavar="PT", help="default: 9")
    parser.add_argument("--no-legend", action="store_true", help="leave out the legend")
    parser.add_argument("--point-numbers", action="store_true", help="number the points")
    data_options.add_options(parser)


def run(given: argparse.Namespace) -> int:
    if problem := system.drawing_problem():
        raise ValueError(problem)
    scene = inputs.load(given.file, given)
    inputs.warn_of_skipped_rows(given.file, scene.document)
    with inputs.naming(given.file):
        scene = scene if given.step is None else _at_step(scene, given)
        analysis = analyse(scene.document)
    from marginlab.gui.plot import plot
    from marginlab.gui.still import FigureOptions

    legend = not given.no_legend
    options = FigureOptions(given.size, given.font_size, given.dark, legend, given.point_numbers)
    plot(scene, analysis, given.output, options, given.view)
    return fit.exit_status(given.file, analysis.document.points, analysis.fit)


def _at_step(scene: Scene, given: argparse.Namespace) -> Scene:
    """The options are laid over the step, and not over the start of its lesson."""
    if (lesson := scene.document.lesson) is None:
        raise ValueError("--step needs a lesson, and this has no steps.")
    if not 1 <= given.step <= len(lesson.steps):
        raise ValueError(f"--step must be from 1 to {len(lesson.steps)}, not {given.step}.")
    step = stepping.at_step(scene, given.step - 1)
    changed = settings.laid_over(step.document, given)
    changed = replace(changed, test=scene.document.test) if given.test else changed
    return replace(step, document=guarantee.track(step.document, changed))


def _points(text: str) -> float:
    if (
        not re.fullmatch(r"[0-9]+\.?[0-9]*", text)
        or not SMALLEST_TYPE <= float(text) <= LARGEST_TYPE
    ):
        raise argparse.ArgumentTypeError(f"give {SMALLEST_TYPE} to {LARGEST_TYPE} points")
    return float(text)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"([0-9]{1,5})[x×]([0-9]{1,5})", text.lower())
    if not match or not all(SMALLEST <= int(side) <= LARGEST for side in match.groups()):
        raise argparse.ArgumentTypeError(f"give sides of {SMALLEST} to {LARGEST}, as in 800x600")
    return int(match[1]), int(match[2])

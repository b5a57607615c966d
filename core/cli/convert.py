"""marginlab convert"""

import argparse
from pathlib import Path

from marginlab import files
from marginlab.cli import console, data_options, inputs
from marginlab.document import Scene
from marginlab.files.writing import left_out, only_test_points, unwritten

USAGE = "%(prog)s IN OUT [options]"


def configure(parser: argparse.ArgumentParser) -> None:
    kind = data_options.output_type(files.WRITERS)
    parser.add_argument("input", type=Path, metavar="IN", help=data_options.FILE_HELP)
    parser.add_argument("output", type=kind, metavar="OUT", help=", ".join(files.WRITERS))
    parser.add_argument("--test-output", type=kind, metavar="OUT", help="write the test points")
    data_options.add_options(parser)
    parser.epilog = f"It reads: {'; '.join(each.title for each in files.FORMATS)}."


def run(given: argparse.Namespace) -> int:
    scene = inputs.load(given.input, given, usual_task=None)
    inputs.warn_of_skipped_rows(given.input, scene.document)
    if given.test_output is None:
        return save(scene, given.output, "A .mlab keeps them, and --test-output writes them apart.")
    if not len(scene.document.test):
        raise ValueError("There are no test points for --test-output. Give some with --test.")
    if given.test_output.resolve() == given.output.resolve():
        raise ValueError("--test-output needs a file of its own.")
    save(scene, given.output, None)
    files.save(only_test_points(scene), given.test_output)
    return console.FITTED


def save(scene: Scene, path: Path, advice: str | None = "A .mlab keeps them.") -> int:
    files.save(scene, path)
    if advice and (loss := left_out(scene, path)):
        console.warn(f"{loss} {advice}")
    if loss := unwritten(scene, path):
        console.warn(loss)
    return console.FITTED

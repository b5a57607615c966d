"""marginlab convert"""

import argparse
from pathlib import Path

from marginlab import files
from marginlab.cli import console, inputs
from marginlab.document import Scene
from marginlab.files.writing import writer_for

USAGE = "%(prog)s IN OUT [options]"


def configure(parser: argparse.ArgumentParser) -> None:
    kind = inputs.output_type(files.WRITERS)
    parser.add_argument("input", type=Path, metavar="IN", help=inputs.FILE_HELP)
    parser.add_argument("output", type=kind, metavar="OUT", help=", ".join(files.WRITERS))
    inputs.add_options(parser)
    parser.epilog = f"It reads: {'; '.join(each.title for each in files.FORMATS)}."


def run(given: argparse.Namespace) -> int:
    scene = inputs.load(given.input, given, usual_task=None)
    inputs.warn_of_skipped_rows(given.input, scene.document)
    return save(scene, given.output)


def save(scene: Scene, path: Path) -> int:
    files.save(scene, path)
    if len(scene.document.test) and not writer_for(path).keeps_everything:
        console.warn(f"{path} holds the training points only. A .mlab keeps the test points too.")
    return console.FITTED

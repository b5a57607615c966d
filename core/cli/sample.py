"""marginlab sample"""

import argparse
from dataclasses import replace

from marginlab import files, guarantee, populations
from marginlab.cli import convert, data_options, settings
from marginlab.document import Document, SampleSpec, Scene
from marginlab.populations import DRAWING, NOISE, POPULATIONS, SIZE, TEST_SIZE
from marginlab.solvers.kernels import SIGMA

USAGE = "%(prog)s POPULATION [--n N] [--seed S] -o OUT [options]"


def configure(parser: argparse.ArgumentParser) -> None:
    names = [name for name in POPULATIONS if name != DRAWING.name]
    parser.add_argument("population", choices=names, metavar="POPULATION", help=", ".join(names))
    settings.add_number(parser, SIZE, default=100)
    parser.add_argument(
        "--seed", type=int, default=0, metavar="S", help="which sample (default: 0)"
    )
    settings.add_number(parser, NOISE)
    settings.add_number(parser, TEST_SIZE, default=0)
    data_options.add_output(parser, files.WRITERS)
    settings.add_options(parser)


def run(given: argparse.Namespace) -> int:
    population = populations.population(given.population)
    noise = population.noise if given.noise is None else given.noise
    spec = SampleSpec(population.name, noise, given.n, given.seed, test_size=given.test_size)
    drawn = guarantee.draw(Document(), spec)
    document = settings.laid_over(replace(drawn, model=drawn.model.with_value(SIGMA, None)), given)
    if document.model.task != population.task:
        raise ValueError(f"The population {population.name} is for --task {population.task}.")
    # Only the user knows whether this seed's sample was seen before: the guarantee will say so.
    return convert.save(Scene(guarantee.fixed_in_advance(document, spec)), given.output)

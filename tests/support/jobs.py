"""Jobs for workers, which must be able to import them."""

import itertools


def allocate(size, progress):
    return len(bytearray(size))


def count_runs(progress, start=None):
    return (start or 0) + 1


def toil(stop, progress):
    """Until it is cancelled, or the file `stop` appears."""
    for step in itertools.count(1):
        if stop.exists():
            break
        progress(1 - 1 / step)
    return "done"


def refuse(progress):
    raise ValueError("Not like that.")


def many_lists(count, progress):
    return [[] for _ in range(count)]

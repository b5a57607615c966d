"""Where a bundle starts. It is also each of its own workers, its readers and its smoke test."""

import multiprocessing
import sys
from pathlib import Path

SMOKE_OPTION = "--smoke-test"


def main() -> int:
    if sys.argv[1:2] == [SMOKE_OPTION]:
        import smoke

        return smoke.main(*map(Path, sys.argv[2:]))
    if sys.argv[1:2] == ["--serve-reader"]:  # isolated.BUNDLE_OPTION, without loading numpy
        from marginlab.files import isolated

        isolated.serve()
        return 0
    from marginlab.cli import windowed

    return windowed.main()


if __name__ == "__main__":
    multiprocessing.freeze_support()  # a worker never returns from this
    sys.exit(main())

"""python -m marginlab is the marginlab command."""

import sys

if __name__ == "__main__":
    if __spec__ and not sys.flags.safe_path:
        # -m put the working folder first, where a student's signal.py would be taken for Python's.
        del sys.path[0]

    from marginlab.cli import main

    sys.exit(main())

"""The `parlour` command, which also knows games and engines in Python."""

import sys
import sysconfig
from pathlib import Path

from . import _native


def main() -> int:
    """Runs the command that the process's arguments name, and returns its exit code."""
    command = Path(sys.argv[0]).absolute()
    if command.suffix == ".py":
        command = Path(sysconfig.get_path("scripts")) / "parlour"
    # What a user's code prints must not get into JSON or a protocol.
    sys.stdout = sys.stderr
    return _native.main(["parlour", *sys.argv[1:]], command)


if __name__ == "__main__":
    sys.exit(main())

"""The `methuselah` command."""

import signal
import sys

from . import _core


def main() -> int:
    # The command catches Ctrl-C itself, where it has something to save.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _core.command(["methuselah", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())

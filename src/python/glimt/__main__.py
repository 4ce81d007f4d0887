"""The glimt command: the compiled one, with a way to Dask."""

import signal
import sys

from glimt import _cluster, _core


def main() -> int:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # So that `glimt trace | head` ends quietly.
    return _core.run_program(["glimt", *sys.argv[1:]], _cluster.render_for_command)


if __name__ == "__main__":
    sys.exit(main())

"""The `lrweb` command. Each subcommand is a module, imported only when it is run."""

import sys
from collections.abc import Sequence
from importlib import import_module

from lrweb.cli.arguments import parser
from lrweb.cli.progress import progress_line
from lrweb.notices import Refusal
from lrweb.wording import say

_REFUSED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    options = parser().parse_args(arguments)
    try:
        with progress_line():
            import_module(f"lrweb.cli.{options.command}").run(options)
    except Refusal as refusal:
        return _refuse(str(refusal))
    except BrokenPipeError:  # As in `lrweb predict ... | head`.
        return _PIPE_CLOSED
    except OSError as error:
        return _refuse(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except MemoryError:
        return _refuse(say("There is not enough memory. Try fewer rows or columns."))
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0


def _refuse(message: str) -> int:
    from lrweb.report.terminal import printable

    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return _REFUSED

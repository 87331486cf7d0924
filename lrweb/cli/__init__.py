"""The `lrweb` command. Each subcommand is a module, imported only when it is run."""

import argparse
import io
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from importlib import import_module

from lrweb.cli.arguments import parser
from lrweb.cli.language import asked_language, for_programs, locale_language
from lrweb.cli.progress import progress_line
from lrweb.cli.usage import argparse_translated
from lrweb.files import reason_for
from lrweb.notices import Refusal
from lrweb.translation import speaking
from lrweb.wording import say

_REFUSED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    asked = asked_language(arguments)
    with speaking(asked or locale_language()):
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors=sys.stdout.errors)
        with argparse_translated():
            options = parser().parse_args(arguments)
        options.lang = asked
        with for_programs(options) if getattr(options, "json", False) else nullcontext():
            return _run(options)


def _run(options: argparse.Namespace) -> int:
    try:
        with progress_line():
            import_module(f"lrweb.cli.{options.command}").run(options)
    except Refusal as refusal:
        return _refuse(str(refusal))
    except BrokenPipeError:  # As in `lrweb predict ... | head`.
        return _PIPE_CLOSED
    except OSError as error:
        named = say("{path}: {reason}.", path=error.filename, reason=reason_for(error))
        return _refuse(named if error.filename else str(error))
    except MemoryError:
        return _refuse(say("There is not enough memory. Try fewer rows or columns."))
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0


def _refuse(message: str) -> int:
    from lrweb.report.terminal import printable

    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return _REFUSED

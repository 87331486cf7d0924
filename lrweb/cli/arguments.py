"""What can be typed after `lrweb`."""

import argparse
from collections.abc import Callable
from pathlib import Path

from lrweb.cli.usage import HelpFormatter
from lrweb.files import is_folder
from lrweb.translation import N_, languages
from lrweb.wording import say

_EXPORTS = (".py", ".r", ".sql", ".csv", ".xlsx", ".html")
_EXAMPLES = (
    "lrweb fit titanic.csv --target Survived --save model.json --export report.html",
    "lrweb predict model.json new.csv --output scored.csv",
    "lrweb serve",
)


def parser() -> argparse.ArgumentParser:
    about = say("Logistic regression, in the browser or from the command line.")
    whole = argparse.ArgumentParser(
        prog="lrweb",
        description=about,
        epilog=_quick_start(),
        formatter_class=HelpFormatter,
    )
    commands = whole.add_subparsers(title=say("commands"), required=True, metavar="COMMAND")

    def command(name: str, about: str) -> Callable[..., object]:
        own = commands.add_parser(
            name, help=about, description=about, formatter_class=HelpFormatter
        )
        own.set_defaults(command=name)
        return own.add_argument

    fit = command("fit", say("fit a model to a table and print the results"))
    fit("file", metavar="FILE", help=say("a table, or an analysis that the page has saved"))
    fit("--target", metavar="COLUMN", help=say("the column to predict"))
    fit("--settings", metavar="LINK", default="", help=say("a link, or the part after #"))
    fit("--json", action="store_true", help=say("print the results as JSON"))
    fit("--save", metavar="MODEL", type=Path, help=say("write the model to this file"))
    export = say(
        "write the report (.html), the report and its figures (FOLDER/), the analysis (.py, .R), "
        "a scoring query (.sql), the predictions (.csv), or those and the tables (.xlsx)"
    )
    fit("--export", metavar="FILE", type=_export_path, action="append", default=[], help=export)
    further = say("add an analysis, such as assumptions or probabilities:column=Age, or all")
    fit("--further", metavar="NAME", action="append", default=[], help=further)

    predict = command("predict", say("print a saved model's predictions as CSV"))
    predict("model", metavar="MODEL", help=say("a model file, or a link that carries one"))
    predict("file", metavar="FILE", help=say("the rows to score"))
    example = say("such as sheet=May or threshold=0.3")
    predict("--settings", metavar="LINK", default="", help=example)
    predict("--output", metavar="FILE", type=Path, help=say("write CSV for Excel, or .xlsx"))
    reasons = say("add the three inputs that move each row's odds most")
    predict("--reasons", action="store_true", help=reasons)

    check = command("validate", say("score a saved model on rows with known outcomes"))
    check("model", metavar="MODEL", help=say("a model file, or a link that carries one"))
    check("file", metavar="FILE", help=say("the rows to score, with their outcomes"))
    check("--settings", metavar="LINK", default="", help=example)
    check("--json", action="store_true", help=say("print the results as JSON"))
    report = say("write the report (.html), or the report and its figures (FOLDER/)")
    check("--export", metavar="FILE", type=_report_path, help=report)
    mend = say("fit a new intercept, or an intercept and a slope, to these rows")
    check("--recalibrate", choices=("intercept", "slope"), help=mend)
    check("--save", metavar="MODEL", type=Path, help=say("write the recalibrated model here"))

    model = command("model", say("make a model from coefficients, or write one out"))
    model("source", metavar="SOURCE", help=say("a text file of coefficients, a model or a link"))
    model("--odds-ratios", action="store_true", help=say("the numbers in it are odds ratios"))
    shown = say("equation (the default), nomogram, points or all")
    model("--further", metavar="NAME", action="append", default=[], help=shown)
    model("--json", action="store_true", help=say("print the results as JSON"))
    model("--link", action="store_true", help=say("print the end of a link that carries it"))
    model("--save", metavar="MODEL", type=Path, help=say("write the model to this file"))
    model("--nomogram", metavar="SVG", type=Path, help=say("draw its nomogram in this file"))

    serve = command("serve", say("build the page and serve it on this machine"))
    serve("--port", metavar="N", type=_port, help=say("the port to listen on"))

    build = command("build", say("write the page as a static site"))
    build("folder", metavar="DIR", type=Path)

    draft = say("quick to build, slower to start; for work on lrweb itself")
    for add in (serve, build):
        add("--draft", action="store_true", help=draft)
    for add in (whole.add_argument, fit, predict, check, model, serve, build):
        add("--lang", choices=languages(), help=say("the language; without it, the locale's"))
    return whole


def _quick_start() -> str:
    closing = say("For a FILE, - is standard input. lrweb COMMAND --help lists its options.")
    return "\n".join([say("quick start:"), *(f"  {line}" for line in _EXAMPLES), "", closing])


def _port(text: str) -> int:
    if not text.isdecimal() or int(text) > 65535:
        raise argparse.ArgumentTypeError(say("it must be a whole number from 0 to 65535"))
    return int(text)


def _export_path(text: str) -> str:
    """Still text, since a path forgets its final slash."""
    if not is_folder(text) and Path(text).suffix.lower() not in _EXPORTS:
        endings = N_("its name must end in .py, .R, .sql, .csv, .xlsx or .html; a folder's in /")
        raise argparse.ArgumentTypeError(say(endings))
    return text


def _report_path(text: str) -> str:
    if not is_folder(text) and Path(text).suffix.lower() != ".html":
        raise argparse.ArgumentTypeError(say("its name must end in .html; a folder's in /"))
    return text

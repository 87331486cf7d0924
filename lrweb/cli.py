"""The `lrweb` command. Each subcommand imports what it needs, so that none waits for another's."""

import argparse
import codecs
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lrweb.files import is_folder, naming, write_file, write_files
from lrweb.notices import Refusal
from lrweb.translation import N_
from lrweb.wording import paragraph, say

if TYPE_CHECKING:
    from lrweb.analysis.inference.result import Result
    from lrweb.analysis.validation.validate import Validation
    from lrweb.report.further.base import Found
    from lrweb.settings.classify import Settings

_REFUSED, _INTERRUPTED, _PIPE_CLOSED = 2, 130, 141
_EXPORTS = (".py", ".r", ".sql", ".csv", ".xlsx", ".html")


def main(arguments: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(arguments)
    try:
        options.run(options)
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


def _parser() -> argparse.ArgumentParser:
    about = say("Logistic regression, in the browser or from the command line.")
    parser = argparse.ArgumentParser(prog="lrweb", description=about)
    commands = parser.add_subparsers(title=say("commands"), required=True, metavar="COMMAND")

    def command(name: str, run: Callable[..., None], about: str) -> Callable[..., object]:
        own = commands.add_parser(name, help=about)
        own.set_defaults(run=run)
        return own.add_argument

    fit = command("fit", _fit, say("fit a model to a table and print the results"))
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

    predict = command("predict", _predict, say("print a saved model's predictions as CSV"))
    predict("model", metavar="MODEL", help=say("a model file, or a link that carries one"))
    predict("file", metavar="FILE", help=say("the rows to score"))
    example = say("such as sheet=May or threshold=0.3")
    predict("--settings", metavar="LINK", default="", help=example)
    predict("--output", metavar="FILE", type=Path, help=say("write CSV for Excel, or .xlsx"))
    reasons = say("add the three inputs that move each row's odds most")
    predict("--reasons", action="store_true", help=reasons)

    check = command("validate", _validate, say("score a saved model on rows with known outcomes"))
    check("model", metavar="MODEL", help=say("a model file, or a link that carries one"))
    check("file", metavar="FILE", help=say("the rows to score, with their outcomes"))
    check("--settings", metavar="LINK", default="", help=example)
    check("--json", action="store_true", help=say("print the results as JSON"))
    report = say("write the report (.html), or the report and its figures (FOLDER/)")
    check("--export", metavar="FILE", type=_report_path, help=report)
    mend = say("fit a new intercept, or an intercept and a slope, to these rows")
    check("--recalibrate", choices=("intercept", "slope"), help=mend)
    check("--save", metavar="MODEL", type=Path, help=say("write the recalibrated model here"))

    model = command("model", _model, say("make a model from coefficients, or write one out"))
    model("source", metavar="SOURCE", help=say("a text file of coefficients, a model or a link"))
    model("--odds-ratios", action="store_true", help=say("the numbers in it are odds ratios"))
    shown = say("equation (the default), nomogram, points or all")
    model("--further", metavar="NAME", action="append", default=[], help=shown)
    model("--json", action="store_true", help=say("print the results as JSON"))
    model("--link", action="store_true", help=say("print the end of a link that carries it"))
    model("--save", metavar="MODEL", type=Path, help=say("write the model to this file"))
    model("--nomogram", metavar="SVG", type=Path, help=say("draw its nomogram in this file"))

    serve = command("serve", _serve, say("build the page and serve it on this machine"))
    serve("--port", metavar="N", type=_port, help=say("the port to listen on"))

    build = command("build", _build, say("write the page as a static site"))
    build("folder", metavar="DIR", type=Path)

    draft = say("quick to build, slower to start; for work on lrweb itself")
    for add in (serve, build):
        add("--draft", action="store_true", help=draft)
    return parser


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


def _fit(options: argparse.Namespace) -> None:
    from lrweb import api
    from lrweb.analysis.complete import results_json
    from lrweb.analysis.effects.risks import risk_fields
    from lrweb.analysis.saved.model import SavedModel
    from lrweb.analysis.saved.writing import model_json
    from lrweb.analysis.study.guesses import TargetNeeded
    from lrweb.core.work import finish
    from lrweb.report.terminal import text_summary

    exports = list(map(Path, options.export))
    _protect([options.file], [options.save, *exports])
    content, settings, file_name = _to_fit(options)
    try:
        result = api.fit(api.read_table(content, settings), settings)
    except TargetNeeded as needed:
        advice = say("Give it with --target.") if needed.candidates else None
        raise Refusal(paragraph(needed, advice)) from None
    validation = api.validate(result)
    found = _further(result, validation, options.further)
    outputs: dict[Path, bytes] = {}
    for name, path in zip(options.export, exports, strict=True):
        if is_folder(name) or path.suffix.lower() == ".html":
            outputs |= _report(result, validation, found, name, file_name)
        else:
            outputs[path] = _export(result, validation, path.suffix.lower(), file_name)
    _protect([options.file], [options.save, *outputs])
    if options.save:
        outputs[options.save] = model_json(SavedModel.of(result)).encode()
    write_files(outputs)
    if file_name != options.file and {".py", ".r"} & {x.suffix.lower() for x in exports}:
        advice = N_("The script reads the table from the analysis: first unpack that, as a zip.")
        print(say(advice), file=sys.stderr)
    if options.json:
        more = finish(risk_fields(result))
        if found:
            more["further"] = {each.key: found[each].to_dict() for each in found}
        _print(results_json(result, validation, **more).encode())
    else:
        blocks = (f"\n== {say(each.title)} ==\n\n{found[each]}\n" for each in found)
        _print("".join([text_summary(result, validation), *blocks]).encode())


def _further(result: "Result", validation: "Validation", requests: list[str]) -> "Found":
    if result.study.settings.exposure and result.study.settings.subgroup:
        requests = ["subgroups", *requests]
    if not requests:
        return {}
    from lrweb.core.work import finish
    from lrweb.report.further.base import Subject
    from lrweb.report.further.catalogue import examine

    return finish(examine(requests, Subject(result, result.study.settings, validation)))


def _report(
    result: "Result", validation: "Validation", found: "Found", path: str, file_name: str
) -> dict[Path, bytes]:
    from lrweb.core.work import finish
    from lrweb.report.document import report_files, report_outputs

    threshold, name = result.study.settings.threshold, Path(file_name).name
    files = finish(report_files(result, validation, threshold, name, found))
    return report_outputs(files, path)


def _to_fit(options: argparse.Namespace) -> tuple[bytes, "Settings", str]:
    """The table's bytes, its settings and its path. The options go on top of a saved analysis."""
    from lrweb.analysis.saved.analysis_file import looks_like_an_analysis, reading_analysis
    from lrweb.core.work import finish
    from lrweb.data.io.source import read_file
    from lrweb.settings.classify import OF_ONE_OUTCOME, Settings

    content, settings, path = read_file(options.file), Settings(), options.file
    if looks_like_an_analysis(content, path):
        saved = finish(reading_analysis(content))
        content, settings, path = saved.content, saved.settings, saved.member
    changes = settings.changes_in(options.settings)
    if options.target is not None:
        changes["target"] = options.target
    if changes.get("target", settings.target) != settings.target:
        changes = OF_ONE_OUTCOME | changes
    return content, settings.replace(**changes), path


def _export(result: "Result", validation: "Validation", suffix: str, file_name: str) -> bytes:
    from lrweb import api
    from lrweb.analysis.saved.model import SavedModel
    from lrweb.core.work import finish
    from lrweb.export.predictions import predictions_csv
    from lrweb.export.scripts.python import python_script
    from lrweb.export.scripts.r import r_script
    from lrweb.export.sheets import predictions_sheet, result_sheets
    from lrweb.export.sql.query import scoring_query
    from lrweb.export.workbook import workbook

    if suffix == ".xlsx":
        tables = finish(result_sheets(result, validation, result.study.settings.threshold))
        if not result.family.has_probabilities:
            return finish(workbook(tables))
        rows = predictions_sheet(api.predict(result, result.study.source))
        return finish(workbook([rows, *tables]))
    if suffix == ".csv":
        return finish(predictions_csv(api.predict(result, result.study.source)))
    if suffix == ".sql":
        return scoring_query(SavedModel.of(result)).encode()
    return (python_script if suffix == ".py" else r_script)(result, file_name).encode()


def _predict(options: argparse.Namespace) -> None:
    from lrweb import api
    from lrweb.core.work import finish
    from lrweb.export.predictions import predictions_csv
    from lrweb.report.terminal import text_notices

    _protect([options.model, options.file], [options.output])
    model = api.load_model(options.model)
    prediction = api.predict(model, options.file, options.settings, options.reasons)
    if options.output and options.output.suffix.lower() == ".xlsx":
        from lrweb.export.sheets import predictions_sheet
        from lrweb.export.workbook import workbook

        content = finish(workbook([predictions_sheet(prediction)]))
    else:
        content = finish(predictions_csv(prediction))
    if prediction.notices:
        print(text_notices(prediction.notices), file=sys.stderr)
    if options.output:
        write_file(options.output, content)
    else:
        _print(content.removeprefix(codecs.BOM_UTF8))


def _validate(options: argparse.Namespace) -> None:
    from lrweb import api
    from lrweb.analysis.complete import scores_json
    from lrweb.analysis.saved.recalibration import RECALIBRATIONS, recalibrated
    from lrweb.analysis.saved.writing import model_json
    from lrweb.report.prediction.new_rows import new_rows_text

    if bool(options.recalibrate) != bool(options.save):
        raise Refusal(say("Give --recalibrate and --save together."))
    model = api.with_threshold(api.load_model(options.model), options.settings)
    validation, mended, outputs = api.validate(model, options.file, options.settings), None, {}
    if options.recalibrate:
        mended = recalibrated(model, validation.pooled, RECALIBRATIONS[options.recalibrate])
    if options.export:
        from lrweb.report.document import report_outputs, validation_files

        files = validation_files(model, validation, Path(options.file).name)
        outputs = report_outputs(files, options.export)
    _protect([options.model, options.file], [options.save, *outputs])
    write_files(outputs | ({options.save: model_json(mended).encode()} if mended else {}))
    if options.json:
        _print(scores_json(validation, model.threshold).encode())
    else:
        _print(new_rows_text(model, validation, mended).encode())


def _model(options: argparse.Namespace) -> None:
    from lrweb.analysis.saved.writing import model_json, model_link
    from lrweb.export.by_hand import described, model_from_source, nomogram_file

    _protect([options.source], [options.save, options.nomogram])
    model = model_from_source(options.source, options.odds_ratios)
    text = (
        f"#{model_link(model)}\n"
        if options.link
        else described(model, options.further, options.json)
    )
    writers = ((options.save, model_json), (options.nomogram, nomogram_file))
    write_files({path: write(model).encode() for path, write in writers if path})
    _print(text.encode())


def _serve(options: argparse.Namespace) -> None:
    from lrweb.bundle.server import serve

    serve(options.port, options.draft)


def _build(options: argparse.Namespace) -> None:
    from lrweb.bundle.site import build_site

    build_site(options.folder, options.draft)
    print(say("The site is in {folder}.", folder=options.folder))


def _protect(inputs: list[str], outputs: list[Path | None]) -> None:
    read = N_("Writing {path} would overwrite a file that is read. Give another name.")
    written = N_("Writing {path} would overwrite another output. Give another name.")
    taken = {os.path.realpath(name): read for name in inputs}
    for path in filter(None, outputs):
        if reason := taken.get(os.path.realpath(path)):
            raise Refusal(say(reason, path=path))
        taken[os.path.realpath(path)] = written


def _print(content: bytes) -> None:
    """As UTF-8, whatever the locale, so that the same input gives the same bytes."""
    rest = memoryview(content)
    try:
        with naming(say("Standard output")):
            # Unbuffered, a write may take only a part and say nothing of why.
            while rest:
                rest = rest[sys.stdout.buffer.write(rest) :]
            sys.stdout.buffer.flush()
    except OSError:
        # Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _refuse(message: str) -> int:
    from lrweb.report.terminal import printable

    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)
    return _REFUSED


if __name__ == "__main__":
    sys.exit(main())

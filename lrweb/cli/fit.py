"""`lrweb fit`. What draws or exports is imported only when it is asked for."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from lrweb import api
from lrweb.analysis.complete import results_json
from lrweb.analysis.effects.risks import risk_fields
from lrweb.analysis.inference.result import Result
from lrweb.analysis.saved.analysis_file import looks_like_an_analysis, reading_analysis
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.saved.writing import model_json
from lrweb.analysis.study.guesses import TargetNeeded
from lrweb.analysis.validation.validate import Validation
from lrweb.cli.language import for_programs
from lrweb.cli.streams import (
    STANDARD_INPUT,
    print_bytes,
    print_note,
    protect,
    read_input,
    shown_name,
)
from lrweb.core.work import finish
from lrweb.files import is_folder, write_files
from lrweb.notices import Refusal
from lrweb.report.terminal import text_summary
from lrweb.settings.classify import OF_ONE_OUTCOME, Settings
from lrweb.translation import N_
from lrweb.wording import paragraph, say

if TYPE_CHECKING:
    from lrweb.report.further.base import Found


def run(options: argparse.Namespace) -> None:
    exports = list(map(Path, options.export))
    protect([options.file], [options.save, *exports])
    scripted = {".py", ".r"} & {path.suffix.lower() for path in exports}
    if scripted and options.file == STANDARD_INPUT:
        raise Refusal(say("A script reads the table from its file. Name that file, in place of -."))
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
            from lrweb.report.document import report_files, report_outputs

            threshold, source = result.study.settings.threshold, shown_name(file_name)
            files = finish(report_files(result, validation, threshold, source, found))
            outputs |= report_outputs(files, name)
        else:
            from lrweb.export.outputs import exported

            with for_programs(options):
                outputs[path] = exported(result, lambda: validation, path.suffix.lower(), file_name)
    protect([options.file], [options.save, *outputs])
    if options.save:
        outputs[options.save] = model_json(SavedModel.of(result)).encode()
    write_files(outputs)
    if file_name != options.file and scripted:
        advice = N_("The script reads the table from the analysis: first unpack that, as a zip.")
        print_note(say(advice))
    if options.json:
        more = finish(risk_fields(result))
        if found:
            more["further"] = {each.key: found[each].to_dict() for each in found}
        print_bytes(results_json(result, validation, **more).encode())
    else:
        blocks = (each.section(found[each]) for each in found)
        print_bytes("\n".join([text_summary(result, validation), *blocks]).encode())


def _to_fit(options: argparse.Namespace) -> tuple[bytes, Settings, str]:
    """The table's bytes, its settings and its path. The options go on top of a saved analysis."""
    content, settings, path = read_input(options.file), Settings(), options.file
    if looks_like_an_analysis(content, path):
        saved = finish(reading_analysis(content))
        content, settings, path = saved.content, saved.settings, saved.member
    changes = settings.changes_in(options.settings)
    if options.target is not None:
        changes["target"] = options.target
    if changes.get("target", settings.target) != settings.target:
        changes = OF_ONE_OUTCOME | changes
    return content, settings.replace(**changes), path


def _further(result: Result, validation: Validation, requests: list[str]) -> "Found":
    if result.study.settings.exposure and result.study.settings.subgroup:
        requests = ["subgroups", *requests]
    if not requests:
        return {}
    from lrweb.report.further.base import Subject
    from lrweb.report.further.catalogue import examine

    return finish(examine(requests, Subject(result, result.study.settings, validation)))

"""`lrweb validate`."""

import argparse

from lrweb import api
from lrweb.analysis.complete import scores_json
from lrweb.analysis.saved.recalibration import RECALIBRATIONS, recalibrated
from lrweb.analysis.saved.writing import model_json
from lrweb.cli.streams import print_bytes, protect, read_input, read_model, shown_name
from lrweb.files import write_files
from lrweb.notices import Refusal
from lrweb.report.prediction.new_rows import new_rows_text
from lrweb.wording import say


def run(options: argparse.Namespace) -> None:
    if bool(options.recalibrate) != bool(options.save):
        raise Refusal(say("Give --recalibrate and --save together."))
    protect([options.model, options.file], [options.save])
    model = api.with_threshold(read_model(options.model), options.settings)
    rows = read_input(options.file)
    validation, mended, outputs = api.validate(model, rows, options.settings), None, {}
    if options.recalibrate:
        mended = recalibrated(model, validation.pooled, RECALIBRATIONS[options.recalibrate])
    if options.export:
        from lrweb.report.document import report_outputs, validation_files

        files = validation_files(model, validation, shown_name(options.file))
        outputs = report_outputs(files, options.export)
    protect([options.model, options.file], [options.save, *outputs])
    write_files(outputs | ({options.save: model_json(mended).encode()} if mended else {}))
    if options.json:
        print_bytes(scores_json(validation, model.threshold).encode())
    else:
        print_bytes(new_rows_text(model, validation, mended).encode())

"""`lrweb predict`."""

import argparse
import codecs
import sys

from lrweb import api
from lrweb.cli.streams import print_bytes, protect, read_input, read_model
from lrweb.core.work import finish
from lrweb.export.predictions import predictions_csv
from lrweb.files import write_file
from lrweb.report.terminal import text_notices


def run(options: argparse.Namespace) -> None:

    protect([options.model, options.file], [options.output])
    model = read_model(options.model)
    prediction = api.predict(model, read_input(options.file), options.settings, options.reasons)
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
        print_bytes(content.removeprefix(codecs.BOM_UTF8))

"""`lrweb model`."""

import argparse

from lrweb.analysis.saved.writing import model_json, model_link
from lrweb.cli.streams import print_bytes, protect, read_input
from lrweb.export.by_hand import described, model_from_source, nomogram_file
from lrweb.files import write_files


def run(options: argparse.Namespace) -> None:
    protect([options.source], [options.save, options.nomogram])
    model = model_from_source(options.source, options.odds_ratios, read_input)
    text = (
        f"#{model_link(model)}\n"
        if options.link
        else described(model, options.further, options.json)
    )
    writers = ((options.save, model_json), (options.nomogram, nomogram_file))
    write_files({path: write(model).encode() for path, write in writers if path})
    print_bytes(text.encode())

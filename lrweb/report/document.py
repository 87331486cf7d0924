"""The whole analysis as one HTML file that needs no network and is fit to print."""

import os
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from markupsafe import Markup

from lrweb.analysis.effects.ratios import all_odds_ratios
from lrweb.analysis.effects.risks import RiskChange, risk_changes
from lrweb.analysis.inference.result import Result
from lrweb.analysis.saved.model import SavedModel
from lrweb.analysis.study.outcome import Outcome
from lrweb.analysis.validation.validate import Validation
from lrweb.core.work import Work
from lrweb.files import is_folder
from lrweb.markup import Content, join, tag
from lrweb.plots.base import Plot
from lrweb.plots.clinical.held_out import HeldOutCurve, curves_for
from lrweb.plots.odds_ratios import OddsRatioPlot
from lrweb.plots.sigmoid import SigmoidPlot, scored_rows
from lrweb.report.further.base import Findings, Found, Illustration, Subject
from lrweb.report.further.catalogue import FURTHER
from lrweb.report.methods import methods_paragraph
from lrweb.report.metrics import score_tables
from lrweb.report.prediction.new_rows import new_rows_methods, recalibration_sentence
from lrweb.report.preparation import steps_table
from lrweb.report.sentences import CAVEAT, effect_sentences, summary
from lrweb.report.svg import plot_svg, svg_file
from lrweb.report.tables import coefficient_tables
from lrweb.report.text_table import TextTable
from lrweb.report.validation import headline
from lrweb.translation import N_
from lrweb.wording import paragraph, say

REPORT = "report.html"
_OF_FILE, _OF_TABLE = N_("{file}, {n:count} rows"), N_("{n:count} rows")
_ALWAYS = ("characteristics", "sample_size", "paper", "tests")
"""The further analyses that have a place of their own."""
_MOST_SENTENCES = 20
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def report_files(
    result: Result,
    validation: Validation,
    threshold: float,
    file_name: str,
    further: Found | None = None,
) -> Work[dict[str, str]]:
    """The report and each of its figures, by file name."""
    found, figures = dict(further or {}), _Gallery()
    subject = Subject(result, result.study.settings.replace(threshold=threshold), validation)
    found.pop(FURTHER["risks"], None)  # The table for a paper has them.
    subgroups = ["subgroups"] if subject.settings.exposure and subject.settings.subgroup else []
    for each in (FURTHER[key] for key in (*_ALWAYS, *subgroups, "equation")):
        found[each] = found.get(each) or (yield from each.findings_if_any(subject))
    risks = yield from subject.once(risk_changes)
    title = say("Logistic regression of {column}", column=result.pipeline.outcome.column)
    source = say(_OF_FILE if file_name else _OF_TABLE, file=file_name, n=result.study.source.n_rows)
    lead = summary(result, headline(validation, threshold))
    notices = [*result.notices, *validation.notices]
    settings = result.study.stated_settings().replace(threshold=threshold, table=None)
    link = [say("Settings that repeat it:"), " ", tag("code", f"#{settings.to_link()}")]
    methods = methods_paragraph(result, validation, threshold, *(x.methods for x in found.values()))
    sample, size, paper, tests = (_findings(found.pop(FURTHER[key]), figures) for key in _ALWAYS)
    sections: dict[str, Content] = {
        say("Notices"): _list(each.message for each in notices) if notices else None,
        say("Preparation"): _tables(steps) if (steps := steps_table(result.study)) else None,
        say("The sample"): [sample, size],
        say("Effects"): [paper, _effects(result, risks, threshold, figures)],
        say("How well it predicts"): _metrics(
            result.pipeline.outcome, validation, threshold, figures
        ),
        say("The model in detail"): [_tables(*coefficient_tables(result)), tests],
        **{say(each.title): _findings(found[each], figures) for each in found if found[each]},
        say("Methods"): [tag("p", methods), tag("p", link, class_="hint")],
    }
    return {REPORT: _document(title, source, paragraph(*lead), sections), **figures.files}


def validation_files(model: SavedModel, validation: Validation, file_name: str) -> dict[str, str]:
    """The same for a model on new rows."""
    figures, outcome, threshold = _Gallery(), model.pipeline.outcome, model.threshold
    notices = [each.message for each in validation.notices]
    report = _document(
        say("Validation of a model of {column}", column=outcome.column),
        file_name,
        paragraph(recalibration_sentence(model), headline(validation, threshold)),
        {
            say("Notices"): _list(notices) if notices else None,
            say("How well it predicts"): _metrics(outcome, validation, threshold, figures),
            say("Methods"): tag("p", new_rows_methods(model, validation)),
        },
    )
    return {REPORT: report, **figures.files}


def report_outputs(files: Mapping[str, str], path: str | os.PathLike[str]) -> dict[Path, bytes]:
    """The report alone or, in a folder that is made if need be, every file."""
    if not is_folder(path):
        return {Path(path): files[REPORT].encode()}
    Path(path).mkdir(exist_ok=True)
    return {Path(path, name): content.encode() for name, content in files.items()}


class _Gallery:
    """Sets figures in the report, and keeps each as a file too."""

    def __init__(self) -> None:
        self.files: dict[str, str] = {}

    def add(self, *figures: Illustration[Any]) -> Content:
        return tag("div", map(self._figure, figures), class_="pair") if figures else None

    def _figure(self, figure: Illustration[Any]) -> Markup:
        plot = figure.drawn().on_paper()
        svg = plot_svg(plot)
        self.files[f"{figure.name}.svg"] = svg_file(svg)
        title = tag("h3", figure.title) if figure.title else None
        caption = tag("figcaption", plot.summary, class_="hint")
        return tag("figure", title, svg, caption)


def _findings(findings: Findings, figures: _Gallery) -> Content:
    return [
        tag("pre", "\n".join(findings.code)) if findings.code else None,
        [tag("p", each) for each in (*findings.words, *(x.message for x in findings.notices))],
        [tag("p", each, class_="hint") for each in findings.hints],
        _tables(*findings.tables),
        figures.add(*findings.figures),
    ]


def result_figures(result: Result, threshold: float) -> list[Illustration[Any]]:
    """The odds ratios, and the sigmoid where there are probabilities."""
    forest = Illustration(
        "odds-ratios",
        say("Odds ratios"),
        OddsRatioPlot,
        lambda x: x.update(all_odds_ratios(result)),
    )
    each_row = say("From score to probability")
    sigmoid = Illustration(
        "sigmoid", each_row, SigmoidPlot, lambda x: x.update(scored_rows(result, threshold))
    )
    return [forest, sigmoid] if result.family.has_probabilities else [forest]


def held_out_figures(
    outcome: Outcome, validation: Validation, threshold: float
) -> list[Illustration[Any]]:
    def draw(curve: HeldOutCurve, plot: Plot) -> None:
        plot.key_order = outcome.order
        curve.draw(plot, validation, threshold)

    curves = curves_for(validation.family).items() if validation.folds else ()
    return [Illustration(key, say(x.title), x.make, partial(draw, x)) for key, x in curves]


def _effects(
    result: Result, risks: list[RiskChange], threshold: float, figures: _Gallery
) -> Content:
    forest, *others = result_figures(result, threshold)
    return [
        figures.add(forest),
        _list(each.text for each in effect_sentences(result, risks)[:_MOST_SENTENCES]),
        tag("p", say(CAVEAT), class_="hint"),
        figures.add(*others),
    ]


def _metrics(
    outcome: Outcome, validation: Validation, threshold: float, figures: _Gallery
) -> Content:
    tables = _tables(*score_tables(outcome, validation, threshold))
    return [tables, figures.add(*held_out_figures(outcome, validation, threshold))]


def _list(items: Iterable[str]) -> Markup:
    return tag("ul", (tag("li", item) for item in items))


def _tables(*tables: TextTable) -> Content:
    return [tag("div", each.html(), each.notes_html(), class_="grid") for each in tables]


def _document(title: str, source: str, lead: str, sections: Mapping[str, Content]) -> str:
    content = [
        tag("p", source, class_="hint"),
        tag("p", lead, class_="lead"),
        (tag("section", tag("h2", name), each) for name, each in sections.items() if each),
    ]
    return whole_page(title, content)


def whole_page(title: str, content: Content) -> str:
    head = join(
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", Markup(Path(__file__).with_name("report.css").read_text("utf-8"))),
    )
    body = tag("body", tag("main", tag("h1", title), content))
    page = tag("html", tag("head", head), body, lang=say("en-GB"))
    return f"<!doctype html>\n{page}\n"

"""What `lrweb.further` gives."""

from collections.abc import Callable

from lrweb.markup import Content, tag
from lrweb.notebook.fits import Fitted
from lrweb.notebook.showing import Drawings, Place, Presented, notices_html, ready, tables_html
from lrweb.notebook.tables import Columns, as_printed, tables_in
from lrweb.report.further.base import Findings, Found, Further
from lrweb.wording import say


class Examined(Presented, Findings):
    """One further analysis."""

    analysis: Further
    subject: Presented

    @classmethod
    def of(cls, found: Found, subject: Presented) -> "Examined":
        ((analysis, findings),) = found.items()
        return cls._around(findings, analysis=analysis, subject=subject)

    def report(self, path: Place) -> None:
        """Write the fit's report with this in it; for a model without rows, this alone."""
        if isinstance(fit := self.subject, Fitted):
            threshold = fit.study.settings.threshold
            return fit._report(path, fit.held_out, {self.analysis: self}, threshold)
        return super().report(path)

    def _title(self) -> str:
        return say(self.analysis.title)

    def _text(self) -> str:
        return f"{self}\n"

    def _html(self, figures: Content) -> Content:
        return findings_html(self, figures)

    def _drawings(self) -> Drawings:
        return self.figures

    def _library(self) -> str | None:
        return self.subject._library()

    def _fragment(self, rows: bool) -> str:
        return self.subject._fragment(rows)

    def _tables(self) -> dict[str, Callable[[], Columns]]:
        """The unrounded numbers by their names in the JSON, then what is printed by its title."""
        plain = self.to_dict()
        numbers = tables_in(self.analysis.key, {name: plain[name] for name in self.values})
        tables = [*numbers, *((each.title, as_printed(each)) for each in self.tables)]
        # A lone row of figures is seldom the main thing.
        return ready(sorted(tables, key=lambda pair: len(next(iter(pair[1].values()))) == 1))


def findings_html(findings: Findings, figures: Content) -> Content:
    return [
        tag("pre", "\n".join(findings.code)) if findings.code else None,
        [tag("p", each) for each in findings.words],
        notices_html(findings.notices),
        tables_html(findings.tables),
        figures,
        [tag("p", each, class_="hint") for each in findings.hints],
    ]

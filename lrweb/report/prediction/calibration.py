"""The calibration of held-out probabilities, in words and as a table."""

from lrweb.analysis.validation.calibration import EventCalibration
from lrweb.analysis.validation.validate import Validation
from lrweb.report.families import WORDS
from lrweb.report.text_table import TextTable
from lrweb.translation import N_
from lrweb.wording import fixed, percent, say, with_interval

CALIBRATION_NOTE = N_(
    "The calibration slope is ideally 1; below it, probabilities are too extreme. The intercept, "
    "with the slope held at 1, is ideally 0; above it, they are too low."
)
_OPENING = {
    "close": N_("Its probabilities are close to what happened ({figures})."),
    "unsure": N_("The rows cannot tell how well its probabilities hold ({figures})."),
    "low": N_("Its probabilities are too low ({figures})."),
    "high": N_("Its probabilities are too high ({figures})."),
    "extreme": N_("Its probabilities are too extreme ({figures})."),
    "timid": N_("Its probabilities are too cautious ({figures})."),
    "bent": N_("Its probabilities are too high in places and too low in others ({figures})."),
    "maybe extreme": N_("Its probabilities may be too extreme ({figures})."),
    "maybe timid": N_("Its probabilities may be too cautious ({figures})."),
    "slightly extreme": N_("Its probabilities are a little too extreme ({figures})."),
    "slightly timid": N_("Its probabilities are a little too cautious ({figures})."),
}
_LEVEL = N_("{expected:short}% predicted, {observed:short}% observed")
SLOPE = N_("calibration slope {slope:fixed2}; 1 is ideal")
_BOTH = N_("{expected:short}% predicted, {observed:short}% observed; slope {slope:fixed2}")
_METHODS = N_(
    "Calibration was assessed on the held-out predictions by the calibration slope, the intercept "
    "with the slope fixed at 1, the ratio of observed to expected events, and a curve from a "
    "natural spline of the predicted log-odds."
)
_BY_UNIT = N_("The intervals of held-out scores allow for any clusters, weights and strata.")


def calibration_sentence(validation: Validation) -> str:
    """For the opening: the verdict, and the figures that it rests on."""
    verdict, events = validation.calibration_verdict, validation.calibration
    if verdict.faults:
        worst = verdict.faults[0]
        key, event = f"slightly {worst.fault}" if worst.slight else worst.fault, worst.event
        template = _LEVEL if worst.fault in ("low", "high") else SLOPE
    elif verdict.grade == "unsure" and (tilted := [x for x in events if _tilt_shown(x)]):
        event = max(tilted, key=lambda each: each.tilt.size)
        key, template = f"maybe {_tilt_shown(event)}", SLOPE
    else:
        key, event = verdict.grade, max(events, key=lambda each: each.tilt.size)
        # Cross-validation gets the level right by construction, so there it says nothing.
        template = _BOTH if validation.test else SLOPE
    if event.slope.value is None:
        template = _LEVEL
    figures = say(template, **event.percentages, slope=event.slope.value)
    if len(events) > 1:
        figures = say("for {event}, {figures}", event=event.name, figures=figures)
    return say(_OPENING[key], figures=figures)


def _tilt_shown(event: EventCalibration) -> str | None:
    """The verdict's tests are stricter than the interval on show, which it must not contradict."""
    low, high = event.slope.interval or (1, 1)
    return "extreme" if high < 1 else "timid" if low > 1 else None


def calibration_table(validation: Validation) -> TextTable:
    """A row for each of the family's events."""
    scores = [say("Slope"), say("Intercept"), say("Observed ÷ expected")]
    header = [say("Event"), *scores, say("Observed"), say("Expected")]
    rows = [_row(event) for event in validation.calibration]
    notes = [say("In brackets are 95% intervals."), say(CALIBRATION_NOTE)]
    return TextTable(say("Calibration"), header, rows, notes)


def calibration_methods(validation: Validation) -> list[str]:
    sentences = [say(_METHODS), say(WORDS[validation.family.name].scored)]
    if validation.pooled.units is not None:
        sentences.append(say(_BY_UNIT))
    return sentences


def _row(event: EventCalibration) -> list[str]:
    scores = []
    for each in (event.slope, event.intercept, event.ratio):
        low, high = each.interval or (None, None)
        scores.append(with_interval(each.value, low, high, 2, fixed))
    return [str(event.name), *scores, percent(event.observed, 1), percent(event.expected, 1)]

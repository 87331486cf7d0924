"""What is said about probabilities that are off."""

from lrweb.translation import N_, Template

MESSAGES: dict[str, Template] = {
    "progress.calibration": N_("Checking the probabilities"),
    "event.class": N_("{label:q}"),
    "event.at_least": N_("{label:q} or higher"),
    "miscalibrated.low": N_(
        "The probabilities of {event} are too low: the model expected it in {expected:short}% of "
        "the rows, and it happened in {observed:short}%."
    ),
    "miscalibrated.high": N_(
        "The probabilities of {event} are too high: the model expected it in {expected:short}% of "
        "the rows, and it happened in {observed:short}%."
    ),
    "miscalibrated.extreme": N_(
        "The probabilities of {event} are too extreme: high ones come true less often than they "
        "say, and low ones more."
    ),
    "miscalibrated.timid": N_(
        "The probabilities of {event} are too cautious: high ones come true more often than they "
        "say, and low ones less."
    ),
    "miscalibrated.bent": N_(
        "The probabilities of {event} are too high in places and too low in others, as the "
        "calibration curve shows. A spline or an interaction may be missing."
    ),
}

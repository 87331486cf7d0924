"""The model and its runs in words: the equation, how each run stands, and what the data is."""

from markupsafe import Markup

from lrweb.analysis.lab.data.data_sets import description
from lrweb.analysis.lab.race import unsuitable
from lrweb.analysis.lab.standing import standing
from lrweb.app.kit.elements import hint, toggle
from lrweb.app.lab import icons
from lrweb.app.lab.session import Frame, Session
from lrweb.app.lab.tools import setting_action
from lrweb.core.arrays import Vector
from lrweb.markup import Content, join, tag
from lrweb.plots.labels import optimizer_title, race_styles, run_title
from lrweb.translation import N_, Plural
from lrweb.wording import MINUS, number, paragraph, say

_MOST_TERMS = 7
_MOST_CLASSES = 3
_SCALINGS = {
    "z": N_("terms z-scored"),
    "mean-range": N_("terms centred, divided by range"),
    "mean-max": N_("terms centred, divided by max"),
    "max": N_("terms divided by max"),
    "none": N_("terms not scaled"),
}


def equation(session: Session, frame: Frame) -> Content:
    now, settings = frame.now, frame.experiment.settings
    classes, names = now.rows.classes, now.problem.terms.names
    if not now.family.per_class:
        score = _sum(now.weights, names, _MOST_TERMS)
        chance = [tag("i", "P"), f"({classes[1]}) = σ(", score, ")"]
        lines = [chance if now.problem.gives_chances else [tag("i", "z"), " = ", score]]
    else:
        matrix = now.problem.objective.by_output(now.weights)
        by_class = zip(classes[:_MOST_CLASSES], matrix, strict=False)
        lines = [[tag("i", "z"), f"({name}) = ", _sum(w, names, 2)] for name, w in by_class]
    notes = [say(_SCALINGS[settings.scaling])]
    if (more := len(classes) - _MOST_CLASSES) > 0:
        notes.insert(0, say(Plural("{n} more class", "{n} more classes"), n=more))
    parts = [tag("span", line) for line in lines]
    return tag("p", parts, tag("small", say("; ").join(notes)), class_="equation")


def _sum(coef: Vector, names: tuple[str, ...], most: int) -> Markup:
    pieces: list[Content] = [tag("b", number(coef[0]))]
    for weight, name in zip(coef[1 : most + 1], names, strict=False):
        sign = MINUS if weight < 0 else "+"
        pieces += [f" {sign} ", tag("b", number(abs(weight))), "\N{NARROW NO-BREAK SPACE}", name]
    more = len(names) - most
    return join(pieces, [" + ", say("{n:count} more", n=more)] if more > 0 else None)


def status(session: Session, frame: Frame) -> Content:
    """In a race, each run is a button that makes the other plots follow it."""
    now, settings = frame.now, frame.experiment.settings
    runs = []
    for index, (racer, style) in enumerate(zip(now.racers, race_styles(now.racers), strict=True)):
        state = tag("strong", str(standing(now, racer).label))
        face = [icons.marker(style), tag("span", run_title(racer), say(": "), state)]
        if len(now.racers) == 1:
            runs.append(tag("span", face, class_="run"))
        else:
            action, followed = setting_action(session), racer is now.racer
            runs.append(toggle(join(face), action, "follow", followed, "run", value=str(index)))
    refused, running = unsuitable(frame.experiment), now.racer.optimizer
    notes = [
        paragraph(say("{optimizer} sits out.", optimizer=optimizer_title(name)), refused[name])
        for name in settings.optimizer
        if name in refused
    ]
    if notes and running not in settings.optimizer:
        notes.append(say("{optimizer} stands in.", optimizer=optimizer_title(running)))
    if settings.balance in ("ensemble", "cluster"):
        notes.append(say("The Lab fits an ensemble's parts as one; Classify averages their fits."))
    advice = str(standing(now, now.racer).advice)
    if advice and len(now.racers) > 1:
        advice = say("{run}: {status}", run=run_title(now.racer), status=advice)
    return tag("div", runs, tag("span", paragraph(advice, *notes), class_="muted"), class_="status")


def about(session: Session, frame: Frame) -> Content:
    return hint(paragraph(*description(frame.experiment)))

"""The small controls in the heads and menus of some charts."""

from collections.abc import Callable
from functools import partial

from markupsafe import Markup

from lrweb.analysis.lab.data.data_sets import OWN
from lrweb.analysis.lab.surface import framing, is_likelihood
from lrweb.app.kit.elements import checkbox, select, toggle
from lrweb.app.kit.figures import CLOSES_MENU
from lrweb.app.lab import icons
from lrweb.app.lab.session import Frame, Session
from lrweb.app.page import Action
from lrweb.core.work import finish
from lrweb.markup import Content, tag
from lrweb.plots.labels import coef_labels
from lrweb.plots.theme import class_style
from lrweb.wording import say

Tools = Callable[[Frame], Content]


def options_for(session: Session, chart: str) -> Tools | None:
    if chart == "surface":
        return partial(_surface_tools, session, _plane_tools(session))
    plain = {"sigmoid": _sigmoid_tools, "progress": _loss_tools}
    return partial(plain[chart], session) if chart in plain else None


def setting_action(session: Session) -> str:
    """The action of a control whose key is a setting and whose value is as in a link."""

    def choose(action: Action) -> None:
        field = session.settings.fields()[action.key]
        setattr(session.settings, action.key, field.parse(action.value))

    return session.action("set", choose)


def setting_menu(session: Session, name: str) -> Markup | None:
    if name in session.settings.hide:
        return None
    field = session.settings.param[name]
    options = {field.format(value): title for value, title in field.titles.items()}
    chosen = field.format(getattr(session.settings, name))
    return select(options, chosen, setting_action(session), name, aria_label=field.title)


def point_tools(session: Session, redraw: Callable[[], None]) -> Tools:
    """They change no setting, and so need a way to `redraw`."""

    def choose(action: Action) -> None:
        session.tool = action.key
        redraw()

    action = session.action("tool", choose)

    def tool(key: str, face: Content, help: str, name: str | None = None) -> Markup:
        return toggle(face, action, key, key == session.tool, "", title=help, aria_label=name)

    def adder(code: int, name: str) -> Markup:
        face, help = ["+", icons.marker(class_style(code))], say("Click to add {name}", name=name)
        return tool(str(code), face, help, say("Add {name}", name=name))

    def tools(frame: Frame) -> Content:
        classes, own = frame.now.rows.classes, session.settings.data == OWN
        fixed = own or "points" in (*session.settings.hide, *session.settings.lock)
        if fixed or (session.tool.isdigit() and int(session.tool) >= len(classes)):
            session.tool = "move"
        if own:
            why = say("A link would carry the rows that you moved, and it never holds your table.")
            return tag("span", say("Your own rows cannot be moved"), class_="fixed-rows", title=why)
        if fixed:
            return None
        every = [
            tool("move", say("Move"), say("Drag a point")),
            *(adder(code, name) for code, name in enumerate(classes)),
            tool("relabel", say("Relabel"), say("Click a point to change its class")),
            tool("remove", say("Remove"), say("Click a point to remove it")),
        ]
        return tag("div", every, class_="segments", role="group", aria_label=say("Edit the points"))

    return tools


def _relief_switch(session: Session, name: str) -> Markup | None:
    if f"{name}_angle" in session.settings.hide:
        return None
    on = getattr(session.settings, name) == "3d"
    value, action = "flat" if on else "3d", setting_action(session)
    return toggle([icons.CUBE, say("3D")], action, name, on, "quiet", value=value, **CLOSES_MENU)


def _named_menu(session: Session, name: str) -> Markup | None:
    menu = setting_menu(session, name)
    return menu and tag("label", session.settings.param[name].title, menu)


def _sigmoid_tools(session: Session, frame: Frame) -> Content:
    return _relief_switch(session, "sigmoid") if frame.now.rows.names[1:] else None


def _surface_tools(session: Session, planes: Tools, frame: Frame) -> Content:
    offered = session.settings.surface == "3d" and is_likelihood(frame.experiment)
    heights = _named_menu(session, "height") if offered else None
    return [planes(frame), heights, _relief_switch(session, "surface")]


def _pair(frame: Frame) -> tuple[int, int] | None:
    return finish(framing(frame.experiment)).loss_grid.plane.pair


def _plane_tools(session: Session) -> Tools:
    def choose(action: Action) -> None:
        if session.frame is None or action.value == "paths":
            session.settings.plane = "paths"
            return
        old = _pair(session.frame) or (1, 2)
        axis, weight = int(action.key), int(action.value)
        other = old[axis] if old[1 - axis] == weight else old[1 - axis]
        session.settings.plane = (other, weight) if axis else (weight, other)

    action = session.action("plane", choose)

    def tools(frame: Frame) -> Content:
        names = {str(index): name for index, name in enumerate(coef_labels(frame.now.problem))}
        if len(names) == 2 or "plane" in session.settings.hide:
            return None
        pair = _pair(frame)
        across = {"paths": say("the paths"), **names}
        menus = [select(across, str(pair[0]) if pair else "paths", action, "0")]
        if pair:
            menus.append(select(names, str(pair[1]), action, "1"))
        titles = say("Across"), say("Up")
        if session.settings.surface == "3d":  # where neither runs across or up
            titles = say("First axis"), say("Second axis")
        return [tag("label", *each) for each in zip(titles, menus, strict=False)]

    return tools


def _loss_tools(session: Session, _: Frame) -> Content:
    settings, field = session.settings, session.settings.param["gap"]
    gap = checkbox(field.title, settings.gap, setting_action(session), "gap", title=field.help)
    return [None if "gap" in settings.hide else gap, _named_menu(session, "across")]

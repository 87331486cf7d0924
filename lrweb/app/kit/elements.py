"""Controls and messages as plain HTML. Each control reports to `Page.on_action(action)`."""

from collections.abc import Iterable, Mapping

from markupsafe import Markup

from lrweb.markup import Content, join, tag
from lrweb.notices import Notice, Question, Remedy

AS_TYPED = {"autocapitalize": "off", "autocorrect": "off", "spellcheck": "false"}
"""For a field of code, which a phone must not correct."""


def button(label: Content, action: str, key: str = "", kind: str = "", **more: object) -> Markup:
    """`kind` is any of `primary`, `quiet` and `small`."""
    classes = f"button {kind}".strip()
    return tag(
        "button", label, type="button", class_=classes, data_action=action, data_key=key, **more
    )


def toggle(
    label: Content, action: str, key: str, on: bool, kind: str = "small", **more: object
) -> Markup:
    """One of several buttons, of which the one in force is pressed."""
    return button(label, action, key, kind, aria_pressed=str(on).lower(), **more)


def file_button(label: str, name: str, purpose: str, kind: str = "") -> Markup:
    """Opens the file chooser for `Page.on_file(purpose)`. `name` is the accessible name."""
    chooser = tag("input", type="file", class_="unseen", data_file=purpose, aria_label=name)
    return tag("label", label, chooser, class_=f"button {kind}".strip())


def select(
    options: Mapping[str, str] | Iterable[str],
    chosen: str,
    action: str,
    key: str = "",
    **more: object,
) -> Markup:
    """`options` are values, or map each to its label. Name it with `field` or `aria_label`."""
    labels = options if isinstance(options, Mapping) else {value: value for value in options}
    choices = (tag("option", labels[each], value=each, selected=each == chosen) for each in labels)
    return tag("select", choices, data_action=action, data_key=key, **more)


def checkbox(label: Content, checked: bool, action: str, key: str = "", **more: object) -> Markup:
    mark = tag("input", type="checkbox", checked=checked, data_action=action, data_key=key, **more)
    return tag("label", mark, tag("span", label), class_="check")


def text_input(value: str, action: str, key: str = "", **more: object) -> Markup:
    return tag("input", type="text", value=value, data_action=action, data_key=key, **more)


def text_area(text: str, action: str, key: str = "", **more: object) -> Markup:
    # HTML drops a line break that opens the element.
    return tag("textarea", "\n", text, data_action=action, data_key=key, **more)


def remover(label: str, action: str, key: str, name: str) -> Markup:
    """Something that is in force until it is pressed. `name` is the accessible name."""
    return button([label, " ✕"], action, key, "small", aria_label=name)


def fields(*content: Content) -> Markup:
    return tag("div", content, class_="fields")


def field(label: str, control: Markup, help: Content = None) -> Markup:
    """A control under its label, above a line of help."""
    named = tag("label", tag("span", label), control)
    return tag("div", named, hint(help) if help else None, class_="field")


def hint(*content: Content) -> Markup:
    return tag("p", content, class_="hint")


def flow(*content: Content, **more: object) -> Markup:
    """Blocks with even space between them."""
    return tag("div", content, class_="flow", **more)


def bullets(items: Iterable[Content], **more: object) -> Markup:
    return tag("ul", (tag("li", item) for item in items), **more)


def buttons(*content: Content) -> Markup:
    """Controls in a line that wraps."""
    return tag("div", content, class_="row")


def details(key: str, title: str, remark: str, *content: Content) -> Markup:
    """A fold for what is cheap to build. By its `key` it stays open when its pane is redrawn."""
    return tag("details", tag("summary", title, tag("small", remark)), flow(content), id=key)


def scrolling(label: str, *content: Content) -> Markup:
    """Lets a wide or long table scroll by itself, from the keyboard too."""
    return tag("div", content, class_="scrolling", role="region", aria_label=label, tabindex=0)


def figures(values: Iterable[tuple[str, str, str]], kind: str) -> Markup:
    """A few headline numbers, each between its name and a note."""
    named = (
        tag("div", tag("dt", name), tag("dd", value, tag("small", note)))
        for name, value, note in values
    )
    return tag("div", tag("dl", named, class_="figures"), class_=kind)


def callout(*content: Content, tone: str = "note") -> Markup:
    """`tone` is `note`, `caution`, `problem` or `success`."""
    return tag("div", content, class_=f"callout {tone}")


def interrupted(text: str, label: str, action: str) -> Markup:
    """Work that did not finish, and a button that starts it again."""
    return callout(tag("p", text), button(label, action, kind="small"))


def refusal_callout(text: str, *ways_out: Content) -> Markup:
    """A refusal that stands where its result would, and so needs no banner."""
    return callout(tag("p", text, role="alert"), ways_out, tone="problem")


def notice_list(notices: Iterable[Notice], action: str, tone: str = "caution") -> Markup:
    """Notices with their remedies. A click reports the remedy's link as the action's key."""
    return join(
        callout(tag("p", each.message), _choices(each.remedies, action, "small"), tone=tone)
        for each in notices
    )


def question_list(questions: Iterable[Question], action: str) -> Markup | None:
    """Questions with their answers. A click reports the answer's link as the action's key."""
    asked = [callout(flow(tag("p", q.message), _choices(q.answers, action))) for q in questions]
    return tag("div", asked, role="alert", class_="flow questions") if asked else None


def _choices(remedies: Iterable[Remedy], action: str, kind: str = "") -> Markup:
    return buttons(button(each.label, action, each.link, kind) for each in remedies)

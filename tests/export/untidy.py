"""One column `x`, written in each of the ways that a model's reading must carry to an export."""

import numpy as np


def european(text):
    return text.replace(",", " ").replace(".", ",").replace(" ", ".")


def clock(x, n):
    minutes, seconds = divmod(round(abs(x) * 1500), 60)
    return (
        f"{minutes}:{seconds:02}"
        if minutes < 60
        else f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    )


def money(x, n):
    amount = f"{abs(x) * 900:,.2f}"
    forms = [f"(${amount})", f"-${amount}", f"$-{amount}", f"−{amount} USD"]
    return "$ -" if n % 17 == 0 else forms[n % 4] if x < 0 else f"${amount}"


def label(x, n):
    spellings = [
        ["Côte d'Or", "Côte d’Or", "CÔTE D'OR", "Co\u0302te  d'Or"],
        ["Île-de-France", "île–de–france", " Île-de-France\xa0", "ÎLE-DE-FRANCE"],
        ["North", "North.", "north", "N/A"],
        ["Москва", "МОСКВА", "москва", "Москва"],
    ]
    return spellings[int(np.digitize(x, [-0.7, 0, 0.7]))][max(0, n % 8 - 4)]


# Each takes a standard normal value and the row's number, and comes with the settings it needs.
UNTIDY = {
    "plain": (
        lambda x, n: ["NA", "999.0", ".b"][n % 3] if n % 11 == 5 else f"{x:.3e}",
        "blank.x=999",
    ),
    "money": (money, ""),
    "decimal comma": (lambda x, n: european(f"{x * 900:,.{n % 3}f}") + "\xa0€", ""),
    "points for thousands": (lambda x, n: european(f"{abs(x) * 9000 + 1000:,.0f}"), "mark.x=comma"),
    "spaces for thousands": (lambda x, n: f"{x * 9e5:,.1f}".replace(",", "\u202f"), ""),
    "other negatives": (
        lambda x, n: f"{x:.2f}" if x > 0 else [f"{-x:.2f}-", f"'{x:.2f}"][n % 2],
        "",
    ),
    "percent": (lambda x, n: f"{50 + 12 * x:.1f}%" if n % 9 else f"{0.5 + 0.12 * x:.3f}", ""),
    "units": (lambda x, n: f"{70 + 9 * x:.1f}{[' kg', 'kg', ' KG', ' kilos'][n % 4]}", ""),
    "two units": (
        lambda x, n: f"{70 + 9 * x:.1f} kg" if n % 3 else f"{154 + 20 * x:.0f} lbs",
        "unit.x=kg",
    ),
    "ten thousands": (lambda x, n: f"{x + 1:.1f}万" if x > 0 else f"{9000 + 2000 * x:.0f}", ""),
    "yuan": (lambda x, n: f"{4 + x:.2f}万元" if n % 3 else f"{4e4 + 1e4 * x:.0f}元", ""),
    "plural": (lambda x, n: f"{(days := round(abs(x) * 9))} day{'s' * (days != 1)}", ""),
    "ledger": (lambda x, n: f"{abs(x) * 900:,.2f}{' CR' * (x < 0)}", ""),
    "clock": (clock, ""),
    "limits": (lambda x, n: "<2.2" if x < -0.8 else ">4.5" if x > 1.5 else f"{3 + x:.2f}", ""),
    "half limits": (lambda x, n: "< 2.2" if x < -0.8 else f"{3 + x:.2f}", "limit.x=half"),
    "blank limits": (
        lambda x, n: "≤2.2" if x < -0.8 else "4+" if x > 1 else f"{3 + x:.2f}",
        "limit.x=blank",
    ),
    "dashes": (lambda x, n: "-–"[n % 2] if x < 0 else f"{x * 900:.2f}", "zero.x=-"),
    "slips": (lambda x, n: {7: "12O", 9: "1.2.3", 11: "see note"}.get(n, f"{120 + 9 * x:.1f}"), ""),
    "labels": (label, ""),
    "answers": (
        lambda x, n: (["Yes", "Y", "yes", "TRUE"] if x > 0 else ["No", "N", "no", "0"])[n % 4],
        "",
    ),
    "codes": (
        lambda x, n: ["042", "0042", "42", "7"][int(np.digitize(x, [-1, 0, 1]))],
        "type.x=category",
    ),
    "numbered levels": (
        lambda x, n: f"{np.digitize(x, [-1, 0, 1])}{'.0' * (n % 2)}",
        "reference.x=1",
    ),
    "dates": (lambda x, n: f"2024-0{np.digitize(x, [-1, 0, 1]) + 1}-15", "include=x"),
}


def untidy(kind, size=160):
    """The table, and the settings that fit it."""
    write, settings = UNTIDY[kind]
    random = np.random.RandomState(0)
    values = random.normal(size=size)
    outcomes = np.where(values + random.logistic(size=size) > 0, "yes", "no").tolist()
    rows = [
        [write(x, n), y] for n, (x, y) in enumerate(zip(values.tolist(), outcomes, strict=True))
    ]
    return [["x", "y"], *rows], f"target=y&{settings}"

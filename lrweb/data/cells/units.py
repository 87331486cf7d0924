"""What may stand beside a number, under one name each, and how one unit converts to another."""

import functools

PERCENT = "%"
DURATION = "m:s"
"""The unit of 30:56 and of 1h 30m, which are read as minutes."""
CURRENCY = (
    r"(?:(?:US|NZ|HK|[RACS])?[$€£¥₹₽₩₺₪₫฿₴₦₱]"
    r"|USD|EUR|GBP|CHF|JPY|CNY|INR|CAD|AUD|SEK|NOK|DKK|PLN|Rs\.?|Rp|RM|kr\.?|zł|Kč|元|円)"
)
AS_WRITTEN, NO_UNIT, HOURS_FIRST = "any", "none", "h:m"
"""What `unit.COLUMN` may say besides a unit."""
CREDIT, DEBIT = "cr", "dr"
_CHINESE_MULTIPLES = {"千": 1e3, "万": 1e4, "百万": 1e6, "千万": 1e7, "亿": 1e8, "万亿": 1e12}
"""These can also stand before a unit, as in 万元 and 亿人."""
MULTIPLES = {"k": 1e3, "M": 1e6, "B": 1e9, **_CHINESE_MULTIPLES}

_CURRENCIES = {*"$€£¥₹₽₩₺₪₫฿₴₦₱", "R$", "A$", "C$", "S$", "NZ$", "HK$", "kr", "zł", "Kč"}
_CURRENCIES |= {"CHF", "JPY", "CNY", "SEK", "NOK", "DKK", "Rs", "Rp", "RM"}
_SIZES = (
    {"ng": 1e-9, "μg": 1e-6, "mg": 1e-3, "g": 1, "kg": 1e3, "oz": 28.349523125, "lb": 453.59237}
    | {"斤": 500, "吨": 1e6},
    {"μm": 1e-3, "mm": 1, "cm": 10, "m": 1e3, "km": 1e6, "in": 25.4, "ft": 304.8, "mile": 1609344},
    {"μl": 1e-3, "ml": 1, "cl": 10, "dl": 100, "l": 1e3},
    {"ms": 1e-3, "s": 1, "min": 60, DURATION: 60, "hour": 3600, "day": 86400, "week": 604800}
    | {"month": 2629800, "year": 31557600},
    {"km/h": 1, "mph": 1.609344},
    {"ng/ml": 1e-3, "μg/l": 1e-3, "μg/ml": 1, "mg/l": 1, "mg/dl": 10, "g/l": 1e3, "g/dl": 1e4},
    {"pmol/l": 1e-6, "nmol/l": 1e-3, "μmol/l": 1, "mmol/l": 1e3},
    {"kb": 1, "mb": 1e3, "gb": 1e6, "tb": 1e9},
)
_OTHERS = {"°", "°c", "°f", "mmhg", "bpm", "kcal", "kw", "kwh", "kg/m2", "m2", "m3", "u/l", "iu/l"}
_KNOWN = frozenset({"", PERCENT, *MULTIPLES}.union(_CURRENCIES, _OTHERS, *_SIZES))
_BY_CASE = {"K": "k", "US$": "$", "USD": "$", "EUR": "€", "GBP": "£", "INR": "₹", "CAD": "C$"}
_BY_CASE |= {"AUD": "A$", "PLN": "zł", "元": "CNY", "円": "JPY", "港元": "HK$", "港币": "HK$"}
_BY_CASE |= {"块": "CNY", "人民币": "CNY", "日元": "JPY", "英镑": "£"}
_SPELLINGS = {
    "$": "dollar usd 美元 美金",
    "€": "euro eur 欧元",
    "μg": "ug mcg 微克",
    "mg": "毫克",
    "g": "gram gr 克",
    "kg": "kilo kilogram 公斤 千克",
    "lb": "pound 磅",
    "oz": "ounce",
    "mm": "毫米",
    "cm": "厘米 公分",
    "m": "metre meter 米",
    "km": "公里 千米",
    "m2": "平方米 平米",
    "in": "inch inches",
    "ft": "foot feet",
    "mile": "mi",
    "ml": "毫升",
    "l": "litre liter 升",
    "s": "sec second 秒",
    "min": "minute 分钟",
    "hour": "h hr 小时",
    "day": "d tag tage jour día dia 天",
    "week": "wk woche wochen semaine semana 周 星期",
    "month": "mo mth monat monate mois mes meses 个月",
    "year": "y yr yo jahr jahre an año ano год года лет rok lata lat 岁 周岁 年",
    "°c": "摄氏度",
    "mmhg": "毫米汞柱",
    "kcal": "千卡 大卡",
    "kw": "千瓦",
    "kwh": "千瓦时",
    "万": "萬",
    "亿": "億",
    "B": "bn billion",
    "M": "mn million",
    "child": "children",
    "person": "people",
}
_NAMES = {spelling: name for name, text in _SPELLINGS.items() for spelling in text.split()}


@functools.lru_cache(maxsize=256)
def unit_name(written: str) -> str:
    """One name for day and Days, for lb and lbs., for € and EUR."""
    unit = written.removesuffix(".")
    if unit in _KNOWN or unit in _BY_CASE:
        return _BY_CASE.get(unit, unit)
    unit = unit.casefold().replace("° ", "°").removesuffix("(s)").removesuffix(" old")
    if unit not in _KNOWN and unit not in _NAMES and len(unit) > 2:
        unit = unit.removesuffix("s")
    return _NAMES.get(unit, unit)


def side(unit: str) -> str:
    """The side of a ledger that a unit such as "dr" or "$ cr" names, if any."""
    currency, _, word = unit.rpartition(" ")
    return word if word in (CREDIT, DEBIT) and is_format(currency) else ""


def multiple_of(unit: str) -> tuple[float, str]:
    """How many of which unit this one is: 万元 is 10,000 CNY, k is 1,000 of none, kg is 1 kg."""
    if unit in MULTIPLES:
        return MULTIPLES[unit], ""
    for prefix in (unit[:2], unit[:1]):
        if prefix in _CHINESE_MULTIPLES:
            return MULTIPLES[prefix], unit_name(unit.removeprefix(prefix))
    return 1.0, unit


def is_known(unit: str) -> bool:
    return unit in _KNOWN or multiple_of(unit)[1] in _CURRENCIES


def is_money(unit: str) -> bool:
    return unit in _CURRENCIES


def is_format(unit: str) -> bool:
    """Whether a spreadsheet would still take the cell for a number."""
    return unit in ("", PERCENT) or unit in _CURRENCIES


def conversion(unit: str, into: str) -> float | None:
    """What a number in one unit is multiplied by to be in another, if any factor does that."""
    (times, unit), (parts, into) = multiple_of(unit), multiple_of(into)
    if unit == into:
        return times / parts
    sizes = (of for of in _SIZES if unit in of and into in of)
    return next((times * of[unit] / (parts * of[into]) for of in sizes), None)


def unit_spellings(unit: str) -> set[str]:
    """The ways to write a unit, in lower case."""
    stems = {unit, *(written for written, name in (_NAMES | _BY_CASE).items() if name == unit)}
    forms = (stem + ending for stem in stems for ending in ("", "s", "(s)", "s old"))
    return {form.lower() for form in forms if unit_name(form) == unit}


def rival_units(unit: str) -> set[str]:
    """The other units in which the same quantity might be written."""
    base = multiple_of(unit)[1]
    like = _CURRENCIES if is_money(base) else {x for x in _KNOWN if conversion(x, unit)}
    chinese = (word for word in unit_spellings(base) if not word.isascii() and word.isalpha())
    multiples = (prefix + word for word in chinese for prefix in _CHINESE_MULTIPLES)
    return {*like, base, *multiples, *MULTIPLES, PERCENT} - {unit, ""}

"""Which of two labels says yes: by a negation, by its words, or by its code."""

import re
from collections.abc import Sequence

from lrweb.data.cells.labels import fold, word_set

_YES = word_set(
    "yes true positive pos present presence + oui ja si sí sì sim tak ano áno da igen evet kyllä "
    "taip jah ya да так ναι כן نعم हाँ 是 有 はい あり 예 네 있음 có ใช่ vrai wahr verdadero "
    "verdadeiro vero waar prawda истина positif positiv positivo positiva positief pozitif "
    "pozytywny dodatni положительный 阳性 陽性 양성"
)
_NO = word_set(
    "no not non false negative neg absent absence none never without - nein nicht kein keine "
    "nee niet geen nej nei ei não nao nie ne nem nu hayır tidak "
    "нет не ні όχι לא لا नहीं 否 无 無 いいえ なし "
    "아니오 아니요 없음 không ไม่ใช่ faux falsch falso onwaar fałsz ложь négatif negativ negativo "
    "negativa negatief negatif negatywny ujemny отрицательный 阴性 陰性 음성"
)
_EVENT = word_set(
    "case cases success event pass passed dead died death deceased malignant cancer tumor tumour "
    "disease diseased sick ill infected abnormal relapse relapsed recurrence readmitted default "
    "defaulted delinquent fraud fraudulent spam churn churned attrited exited left quit resigned "
    "cancelled canceled cas caso malade décédé décès malin maligne maligno bösartig krank tot "
    "verstorben enfermo fallecido muerto doente óbito malato deceduto ziek overleden chory zgon "
    "болен умер 病例 患病 患者 发病 死亡 恶性 惡性 悪性 异常 感染 复发 违约 違約 逾期 欺诈 "
    "流失 离职 사망 악성 환자"
)
_NO_EVENT = word_set(
    "control controls alive living censored benign healthy normal stayed retained legitimate ham "
    "témoin sain vivant bénin kontrolle gesund gutartig sano vivo benigno controle controllo "
    "gezond zdrowy здоров жив контроль 对照 對照 対照 健康 正常 存活 生存 良性 在职 "
    "생존 정상 대조군"
)
_INITIALS = (("n", "y"), ("f", "t"), ("n", "j"), ("n", "s"), ("n", "o"), ("0", "1"))
_NEGATING = r"(?:not|non|no|un|nicht|[不未非无無没沒])"
_TOKEN = re.compile(r"[^\W\d_]+|\d+|[-+](?=\)?$)")


def affirmative(labels: Sequence[str]) -> int | None:
    """The position of the label that says yes, where the two labels tell."""
    first, second = (fold(label.strip(" '\"")) for label in labels)
    one, other = _tokens(first), _tokens(second)
    # What both say, such as the HIV of "HIV+" and "HIV-", tells nothing.
    one, other = one - other, other - one
    if "right" in one | other:
        one, other = one - {"left"}, other - {"left"}
    leans = (
        _negates(first, second) - _negates(second, first),
        _lean(other, _YES, _NO) - _lean(one, _YES, _NO),
        _initial_lean(first, second),
        _initial_lean(*("".join(filter(str.isdecimal, each)) for each in (one, other))),
        _lean(other, _EVENT, _NO_EVENT) - _lean(one, _EVENT, _NO_EVENT),
    )
    return next((int(lean > 0) for lean in leans if lean), None)


def _tokens(label: str) -> set[str]:
    """The words, numbers and final sign. A label that is all one word may have marks within."""
    plain = re.sub(r"n't\b", " not", label)
    return {*_TOKEN.findall(plain), *([label] if label in _YES or label in _NO else [])}


def _negates(label: str, other: str) -> bool:
    return bool(re.fullmatch(rf"{_NEGATING}[ _-]?[已有]?{re.escape(other.lstrip('已有'))}", label))


def _lean(words: set[str], towards: frozenset[str], away: frozenset[str]) -> int:
    return -1 if words & away else int(bool(words & towards))


def _initial_lean(first: str, second: str) -> int:
    return ((first, second) in _INITIALS) - ((second, first) in _INITIALS)

"""The sentence for each code that the statistics can give, stage by stage."""

from lrweb.notices import Message
from lrweb.report.messages import (
    by_hand,
    cells,
    effects,
    files,
    fitting,
    inference,
    lab,
    page,
    prediction,
    preparation,
    progress,
    study,
    validation,
)
from lrweb.report.messages.extensions import (
    calibration,
    design,
    imputation,
    matched,
    new_rows,
    resampling,
    rule,
)
from lrweb.wording import paragraph, say

STAGES = (
    files,
    cells,
    preparation,
    study,
    design,
    matched,
    imputation,
    fitting,
    inference,
    effects,
    validation,
    resampling,
    new_rows,
    calibration,
    prediction,
    by_hand,
    lab,
    rule,
    page,
    progress,
)
MESSAGES = {code: template for stage in STAGES for code, template in stage.MESSAGES.items()}


def sentences(message: Message) -> str:
    return paragraph(say(MESSAGES[message.code], **dict(message.values)), *message.further)

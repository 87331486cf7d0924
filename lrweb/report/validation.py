"""What held-out scores come to, in a sentence or two."""

from dataclasses import replace

from lrweb.analysis.validation.validate import Validation
from lrweb.report.designs.matched import concordance_sentence
from lrweb.report.prediction.calibration import calibration_sentence
from lrweb.report.prediction.optimism import overfitting_sentence
from lrweb.translation import N_
from lrweb.wording import fixed, paragraph, say

_RIGHT = N_(
    "On {rows}, it was right {right:percent} of the time; always guessing the commonest class is "
    "right {guess:percent} of the time."
)
_FOUND = N_(
    "With a threshold of {at:short6}, it found {found:percent} of the {label:q} rows and rightly "
    "passed {passed:percent} of the others."
)
_GRADES = {
    0.9: N_("On {rows}, it tells the classes apart very well ({auc})."),
    0.8: N_("On {rows}, it tells the classes apart well ({auc})."),
    0.7: N_("On {rows}, it tells the classes apart moderately well ({auc})."),
    0.55: N_("On {rows}, it tells the classes apart only weakly ({auc})."),
    0: N_("On {rows}, it shows no clear sign of telling the classes apart ({auc})."),
}


def headline(validation: Validation, threshold: float) -> str:
    """Discrimination, then calibration. Accuracy would flatter any model of a rare class."""
    if validation.within_sets:
        return concordance_sentence(validation.within_sets)
    if not validation.folds:
        return say("How well it predicts new rows could not be measured.")
    scores, calibration = validation.metrics(threshold), calibration_sentence(validation)
    rows = say("the test file" if validation.test else "rows that it had not seen")
    if validation.holdout:
        rows = say("the held-out rows")
    if validation.test and validation.test.recalibrated_on_these_rows:
        rows = say("the rows that recalibrated it")
        calibration = say("Only other rows can tell how well its probabilities hold.")
    if optimism := validation.corrected:
        rows = say("new rows, by the bootstrap's estimate")
        scores = replace(scores, auc=optimism.corrected["auc"])
        if validation.slope_is_corrected:
            calibration = overfitting_sentence(optimism)
    if scores.auc is None:
        calls = say(_RIGHT, rows=rows, right=scores.accuracy, guess=scores.baseline_accuracy)
        return paragraph(calibration, calls)
    calls = ""
    if validation.family.has_threshold and threshold != 0.5:
        confusion = validation.ranking.confusion(threshold)
        rates = {"found": confusion.recall, "passed": confusion.specificity}
        calls = say(_FOUND, at=threshold, label=validation.classes[1], **rates)
    # Graded as it is shown, but two decimals would pass 0.996 off as perfect.
    graded = 0 if scores.auc_interval and scores.auc_interval[0] <= 0.5 else round(scores.auc, 2)
    shown = fixed(min(scores.auc, 0.999), 3) if 0.99 < scores.auc < 1 else fixed(scores.auc, 2)
    grade = next(words for least, words in _GRADES.items() if graded >= least)
    auc = say("AUC {x}; 0.5 is chance, 1 is perfect", x=shown)
    return paragraph(say(grade, rows=rows, auc=auc), calibration, calls)

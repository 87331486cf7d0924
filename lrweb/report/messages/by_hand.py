"""What is said of a model that is worked out by hand, or typed in."""

from lrweb.translation import N_, Template

MESSAGES: dict[str, Template] = {
    "reasons.no_typical_case": N_(
        "Reasons compare each row with a typical case, and this typed-in model has none. Give it "
        'a line such as "blank age: 54" for every input.'
    ),
    "case.incomplete": N_("Give a value for {columns:names}."),
    "remark.unanswered": N_("No answer: {name:q} is blank or unreadable."),
    "remark.unanswered_made": N_("No answer: no {name:q} comes of this row's {sources:names}."),
    "remark.unanswered_level": N_("No answer: {name:q} is none of {levels:names_or}."),
    "remark.outside_given": N_(
        "Outside the range given for {name:q} ({low:short6} to {high:short6})."
    ),
    "scales.several_scores": N_(
        "Each class of this model has a score of its own, so no one total of points gives a "
        "probability. Use the equation."
    ),
    "scales.no_range": N_(
        "A scale needs its two ends, and no range was given for {columns:names}. Add a line such "
        'as "range age: 18 to 90" for each.'
    ),
    "scales.two_numbers": N_(
        "{columns:names} interact, and both are numbers, so neither has points of its own to look "
        "up. Cut one of them into bands, or use the equation."
    ),
    "scales.too_many": N_(
        "This model would take {n:count} scales, and more than {most} cannot be used by hand. "
        "Use fewer inputs or interactions, or the equation."
    ),
    "scales.too_many_levels": N_(
        "This model would list {n:count} levels, and more than {most} cannot be used by hand. "
        "Pool the rare ones, or use the equation."
    ),
    "scales.overflow": N_(
        "Within its ranges, this model has a term that is too large or has no value."
    ),
    "scales.no_effect": N_(
        "No input moves this model's probability, so there are no points to give."
    ),
    "typed.line": N_("Line {line} ({text}):"),
    "typed.empty": N_(
        'There is no coefficient yet. Give a line for each term, such as "age 0.04".'
    ),
    "typed.too_long": N_(
        "A typed-in model can have {lines:count} lines of {letters:count} characters, "
        "and {total:count} characters in all."
    ),
    "typed.too_many_terms": N_("The interactions make more than {most:count} coefficients."),
    "typed.no_intercept": N_(
        'Without its intercept a model gives no probability. Add a line such as "intercept -5.2".'
    ),
    "typed.no_baseline": N_(
        'Odds ratios alone give no probability. Add a line such as "baseline odds 0.02", '
        '"baseline risk 2%" or "baseline log-odds -3.9", for a case with every term at 0.'
    ),
    "typed.no_number": N_(
        'A term must be followed by its number, as in "age 0.04" or "sex = male 0.6". To make a '
        'column, start with "let".'
    ),
    "typed.no_term": N_("The number has no term before it."),
    "typed.no_column": N_("This names no column."),
    "typed.not_a_number": N_("{text:q} is not a number that can stand here."),
    "typed.which_number": N_(
        "It is not clear which of these numbers belongs to the term. Keep only that one, and "
        'write a level as "stage = 2".'
    ),
    "typed.which_column": N_(
        "The numbers to use must come straight after the terms. Take away the columns between."
    ),
    "typed.not_coefficients": N_(
        "This says odds ratios, but the numbers were given as coefficients."
    ),
    "typed.not_odds_ratios": N_(
        "This says coefficients, but the numbers were given as odds ratios."
    ),
    "typed.intercept_scale": N_(
        "Beside odds ratios, an intercept can be on either scale. Write "
        '"baseline odds {value}" or "baseline log-odds {value}".'
    ),
    "typed.bad_risk": N_("A risk must lie between 0 and 1, or between 0% and 100%."),
    "typed.bad_odds": N_("Odds and odds ratios are above 0. Are these numbers coefficients?"),
    "typed.bad_range": N_(
        'Write a range from low to high, as "18 to 90", or two values as "0 or 1".'
    ),
    "typed.comma": N_("That comma could mark thousands or decimals. Leave it out, or use a point."),
    "typed.per": N_('Write an effect for each 10 units as arithmetic: "age / 10".'),
    "typed.twice": N_("Line {line} has given this already."),
    "typed.unknown": N_("No term uses {name:q}."),
    "typed.defined_late": N_(
        "{name:q} is already in use, from line {line}. Give this another name."
    ),
    "typed.mixed": N_("{name:q} is used both as a number and with levels. It can be only one."),
    "typed.no_reference": N_(
        "The other levels are compared with one that has no line yet. "
        'Add "{name} = LEVEL reference".'
    ),
    "typed.one_level": N_("{name} has no other level to compare with this one."),
    "typed.too_many_levels": N_("{name} has more than {most} levels."),
    "typed.fill_outside": N_("That is outside its range, {low:short6} to {high:short6}."),
    "typed.fill_unknown": N_(
        "A blank in {name:q} must count as one of its levels: {levels:names_or}."
    ),
    "typed.outcome_is_input": N_("{name:q} cannot be both the outcome and an input."),
    "typed.usage_outcome": N_('Name the column and the event, as in "outcome: Stroke = yes".'),
    "typed.usage_let": N_('Make a column as in "let bmi = weight / height^2".'),
    "typed.usage_range": N_('Give a range as in "range age: 18 to 90".'),
    "typed.usage_blank": N_('Say what a blank counts as, as in "blank age: 54".'),
}

"""What is said about the Lab."""

from lrweb.translation import N_, Template

MESSAGES: dict[str, Template] = {
    # Data sets
    "data_set.blobs": N_("Two blobs"),
    "data_about.blobs": N_("Two clouds that a straight line mostly parts."),
    "data_set.overlapping": N_("Overlapping"),
    "data_about.overlapping": N_("The classes mingle, so even the best line is often wrong."),
    "data_set.separable": N_("Separable"),
    "data_about.separable": N_(
        "A line parts the classes perfectly, so only a penalty stops the weights growing."
    ),
    "data_set.circles": N_("Circles"),
    "data_about.circles": N_(
        "One class rings the other. Degree 1, a line, cannot part them; degree 2 can."
    ),
    "data_set.moons": N_("Moons"),
    "data_about.moons": N_("Two interlocking arcs, which need degree 3."),
    "data_set.xor": N_("XOR"),
    "data_about.xor": N_(
        "Opposite corners belong together: only the product of the features tells."
    ),
    "data_set.collinear": N_("Collinear"),
    "data_about.collinear": N_(
        "The features say almost the same thing, so their weights are hard to pin down."
    ),
    "data_set.badly-scaled": N_("Badly scaled"),
    "data_about.badly-scaled": N_(
        "One feature is twenty times the other. Unscaled, they make a narrow valley."
    ),
    "data_set.rare": N_("Rare class"),
    "data_about.rare": N_("One row in twenty is positive, so always saying no looks accurate."),
    "data_set.outlier": N_("Outlier"),
    "data_about.outlier": N_(
        "One row lies far on the wrong side, and pulls some losses harder than others."
    ),
    "data_set.one-feature": N_("One feature"),
    "data_about.one-feature": N_(
        "An intercept and one slope, so the surface shows the whole problem."
    ),
    "data_set.two-valleys": N_("Two valleys"),
    "data_about.two-valleys": N_(
        "A far group of rows gives squared error on a sigmoid a second, false minimum."
    ),
    "data_set.three-classes": N_("Three classes"),
    "data_about.three-classes": N_("Three clouds, for softmax or one against the rest."),
    "data_set.sparse": N_("Few features matter"),
    "data_about.sparse": N_("Twelve features, of which only the first three carry any signal."),
    "data_set.low-rank": N_("Six classes, two directions"),
    "data_about.low-rank": N_(
        "Six classes in eight features, which differ along only two directions."
    ),
    "data_set.applicants": N_("Job applicants"),
    "data_about.applicants": N_("Two marks out of ten for each applicant, and who was hired."),
    "data_set.tumours": N_("Tumour size"),
    "data_about.tumours": N_("The size of each tumour, and whether it proved malignant."),
    "data_set.study": N_("Hours of study"),
    "data_about.study": N_("How long each student revised, and who passed."),
    "data_set.confounder": N_("Dose and severity"),
    "data_about.confounder": N_(
        "Sicker patients get higher doses, so a drug that helps seems to harm."
    ),
    "data_set.screening": N_("Screening"),
    "data_about.screening": N_("Two blood tests for each patient, and who proved ill."),
    "data_set.payments": N_("Card payments"),
    "data_about.payments": N_("One payment in twenty is a fraud."),
    "data_set.stream": N_("Stream of messages"),
    "data_about.stream": N_(
        "Of forty words only five tell spam from the rest, and their use changes half way."
    ),
    "data_about.blank": N_("Press + above the plot, then click to place points of that class."),
    "lab.own_table": N_("{column:q} in your own table."),
    "lab.made_up": N_("Made-up data, drawn from the seed."),
    "lab.reshaped": N_("Made-up data, before your changes."),
    "lab.sample": N_("A sample of {size:count} of its {n:count} usable rows."),
    # Refusals
    "lab.no_data_set": N_("There is no data set called {name:q}."),
    "lab.no_own_table": N_("Links never carry a table of your own. Open yours in Classify first."),
    "lab.matched_table": N_(
        "The Lab takes each row on its own, so it would ignore the matched sets in {column:q}. "
        "Choose another data set, or do without the sets in Classify."
    ),
    "lab.no_example": N_("This plot needs one of the real tables: {names:list}."),
    "lab.no_feature": N_("This data set has no feature called {names:names_or}."),
    "lab.many_classes": N_(
        "The table has {n} classes, and the Lab can draw {most}. In Classify, choose one class to "
        "set against the others."
    ),
    "lab.empty_class": N_("That leaves no training row of class {name:q}. Each class needs one."),
    "lab.unknown_class": N_(
        "A point placed by hand has a class past {last}, this data set's last."
    ),
    "lab.large_powers": N_("The features' powers are too large to compute with. Lower the degree."),
    "lab.many_weights": N_(
        "That model has {n:count} weights, and the Lab's limit is {most}. Lower the degree, or use"
        " fewer features."
    ),
    "lab.many_runs": N_(
        "Those optimisers and rates make {n} runs, and a race holds {most}. Take some out."
    ),
    "lab.no_path": N_(
        "The terms differ too much in size to follow the penalty's path. Scale them."
    ),
    "lab.no_folds": N_("There are too few training rows to choose λ by cross-validation."),
    # Why an optimiser sits out
    "unsuitable.no_curvature": N_(
        "Hinge loss is made of straight pieces, so it has no curvature to use."
    ),
    "unsuitable.by_weight": N_(
        "It treats each weight apart, but the nuclear norm ties them together."
    ),
    "unsuitable.l1_corner": N_(
        "It needs a smooth objective, and the L1 penalty has a corner at zero."
    ),
    "unsuitable.nuclear_corners": N_(
        "It needs a smooth objective, and the nuclear norm has corners."
    ),
    "unsuitable.not_convex": N_(
        "Where this loss curves downwards, Newton's step heads uphill. Use Gauss-Newton."
    ),
    "unsuitable.stale_slopes": N_(
        "It relies on old slopes staying close to true, but hinge loss's jump."
    ),
    "unsuitable.creases": N_(
        "Moving one weight at a time gets stuck on the creases of hinge loss."
    ),
    # How a run stands
    "run_status.idle": N_("nothing runs"),
    "run_advice.idle": N_("Tick an optimiser to improve the starting weights."),
    "run_status.not_started": N_("not started"),
    "run_advice.not_started": N_("These are the starting weights, before any step."),
    "run_status.under_way": N_("under way"),
    "run_step.level": N_("This step leaves the loss as it was."),
    "run_step.lowers": N_("This step lowers the loss by {change:number2}."),
    "run_step.raises": N_("This step raises the loss by {change:number2}."),
    "run_status.stuck": N_("stuck"),
    "run_advice.stuck": N_("The ground is level here, but lower elsewhere. Try another start."),
    "lab.all_but_lowest": N_("The loss is within {gap:short} of the lowest."),
    "run_advice.jitter": N_(
        "Each row pulls its own way, so the weights jitter. A smaller rate calms them."
    ),
    "run_status.converged": N_("converged"),
    "run_advice.converged": N_("The ground is level here, so further steps would change nothing."),
    "run_status.out_of_steps": N_("out of steps"),
    "run_advice.out_of_steps": N_(
        "The weights were still on their way. More steps would take them further."
    ),
    "run_status.oscillating": N_("oscillating"),
    "run_advice.oscillating": N_(
        "The steps overshoot, so the weights jump to and fro. A smaller rate would calm them."
    ),
    "run_status.diverged": N_("diverged"),
    "run_advice.diverged": N_(
        "Each step overshoots by more than the last, and the loss explodes. Try a smaller rate."
    ),
    "run_status.unbounded": N_("growing without bound"),
    "run_advice.unbounded": N_(
        "The classes separate, so larger weights always fit better. A penalty would stop them."
    ),
    "run_status.stalled": N_("stalled"),
    "run_advice.stalled": N_(
        "The ground still slopes, but rounding hides the way down. Scale the features, or start "
        "nearer to zero."
    ),
}

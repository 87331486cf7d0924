"""What is said about an update rule that the visitor writes."""

from lrweb.translation import N_, Template

MESSAGES: dict[str, Template] = {
    "rule.not_assignment": N_("Each line sets one name, as in w = w - rate * g."),
    "rule.given": N_("{name:q} is given, and cannot be set. Choose another name."),
    "rule.no_operator": N_("An operator is missing, such as * or +."),
    "rule.deep": N_("It has more than {most} operations within each other. Split the line in two."),
    "rule.no_variable": N_("Nothing sets {name:q}."),
    "rule.set_it": N_("Add a line that begins {name} ="),
    "rule.no_step": N_("The weights never move. Add a line such as w = w - rate * g."),
    "rule.holds": N_("{name:q} cannot hold both a matrix and other values."),
    "rule.matrix": N_("A matrix cannot stand here. Use solve(H, g), dot(H, g) or diag(H)."),
    "rule.matrix_sum": N_("Only a matrix can be added to a matrix, as in H + 0.1 * I."),
    "rule.dear": N_(
        "A step may call each of gradient, loss, search and solve {calls} times, and handle "
        "{matrices} matrices."
    ),
    "rule.much_work": N_(
        "Your rule is too much work for that many steps. Lower Steps to {most:count}, or use fewer "
        "rows, weights or rates."
    ),
    "run_status.still": N_("standing still"),
    "run_advice.still": N_(
        "The ground still slopes, but your rule has stopped moving the weights."
    ),
    "run_status.uphill": N_("going uphill"),
    "run_advice.uphill": N_("Every step raises the loss. Check the sign, or try a smaller rate."),
    "rule.diverged": N_(
        "The weights explode, or stop being numbers. Try a smaller rate, and look for a wrong "
        "sign, a division by zero or the root of a negative number."
    ),
}

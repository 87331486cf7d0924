"""The plots that the Lab and the lessons show by name: `row-loss` is `row_loss.CHART`."""

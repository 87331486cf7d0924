"""How full each column of a real table is, and which are left out."""

from lrweb.analysis.lab.pictures.table_columns import table_columns
from lrweb.plots.picture import picture_chart

CHART = picture_chart("The columns", table_columns)

"""Further analyses of a result. The page, the report and the command all show these."""

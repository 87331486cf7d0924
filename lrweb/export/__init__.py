"""Results as files: predictions, tables, the report and scripts."""

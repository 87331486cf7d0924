"""Keeping the catalogues in step with the source. Needs Babel, which nothing else does."""

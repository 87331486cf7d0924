"""A model that outlives its table: as a file, and as a link."""

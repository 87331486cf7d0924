"""Arrays in, arrays out. Imports only numpy."""

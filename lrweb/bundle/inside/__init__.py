"""Code that runs inside Pyodide, in Node while building or in the browser while starting."""

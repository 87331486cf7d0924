"""One Bokeh figure a file: built once, then updated. No Panel."""

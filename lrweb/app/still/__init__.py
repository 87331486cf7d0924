"""A view as plain HTML and SVG, shown until Bokeh has drawn it. See site/still.js."""

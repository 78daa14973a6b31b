"""The pieces of drawing that labs share, as HTML and SVG. No widgets and no matplotlib."""

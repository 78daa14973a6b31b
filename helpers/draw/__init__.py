"""Values in; HTML, SVG or a matplotlib figure out. No widgets."""

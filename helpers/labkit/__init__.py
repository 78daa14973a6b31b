"""What every lab shares. Only `widget` imports ipywidgets."""

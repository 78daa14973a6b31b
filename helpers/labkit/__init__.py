"""What every lab is built from. Start with spec.py. Only widget.py imports ipywidgets."""

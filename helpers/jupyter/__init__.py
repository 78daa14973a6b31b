"""What `open` and `present` add to Jupyter: settings, a template, and a plugin with its server half."""

"""The web edition: a static site made from the notebooks, whose labs run this package in Pyodide."""

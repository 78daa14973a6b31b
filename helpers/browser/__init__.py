"""What runs in a page of the web edition: Python in Pyodide, and the scripts in static/."""

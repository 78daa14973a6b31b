"""`helpers.interact`: sliders over a function that the reader wrote."""

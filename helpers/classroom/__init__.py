"""Exercises, the slips that they recognise, and worksheets."""

"""Typed numbers, matrix files, scene files and safe writing."""

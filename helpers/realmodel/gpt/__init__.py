"""GPT-2, run on the project's own attention. model.py is the one to read."""

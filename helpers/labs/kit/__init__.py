"""The machinery that every lab shares."""

"""The arithmetic of `maths` for a reader's input, which is checked first and never modified."""

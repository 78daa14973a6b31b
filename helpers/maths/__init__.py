"""The arithmetic, in numpy alone. It trusts its input: `checked` has the same for a reader's."""

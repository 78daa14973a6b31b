"""The matplotlib figures and image exports."""

"""What labs are put together from. Each part owns its markup and its events."""

"""Questions about a finished build."""

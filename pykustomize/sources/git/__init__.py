"""Remote bases, and the commits of a local repository."""

"""Many builds in one run: choosing the roots, and sharing them out among processes."""

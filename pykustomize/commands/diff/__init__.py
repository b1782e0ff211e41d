"""What a change does to the built objects: two commits or two folders, compared by field."""

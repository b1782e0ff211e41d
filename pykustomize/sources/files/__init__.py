"""Local files: the disk, files in memory, and what was read of them."""

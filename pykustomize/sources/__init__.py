"""Where input comes from: disk, memory, HTTP, OCI and git. All I/O is here."""

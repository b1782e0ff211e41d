"""What the commands share: the record of a build, comparing, hiding secrets, and chance."""

"""Go's libraries: templates, regular expressions, versions, durations and globs."""

"""Go's `time` package: durations, zones, the calendar, layouts, and the values that charts hold."""

"""Bounds on what input may cost. docs/limits.md states each one."""

MIB = 1024 * 1024

FILE_BYTES = 128 * MIB
BASE_DEPTH = 100

YAML_DEPTH = 200
YAML_ALIAS_NODES = 1_000_000
WRITTEN_NODES = 2_000_000
WRITTEN_CHARACTERS = 256 * MIB

INCLUDE_DEPTH = 1000
RENDERED_CHARACTERS = 128 * MIB
GENERATED_ITEMS = 5_000_000

# Helm's own limits on a chart archive.
ARCHIVE_BYTES = 100 * MIB
ARCHIVE_FILE_BYTES = 5 * MIB
ARCHIVE_ENTRIES = 20_000

# Pairs of elements in one merged list that repeat a merge key or lack it.
MERGE_AMBIGUOUS_PAIRS = 1_000_000
# What one JSON patch or one field path of a replacement may copy into an object.
COPIED_CHARACTERS = 16 * MIB

# A chart's regular expression: its nested groups, and its length with classes written out.
REGEX_DEPTH = 100
REGEX_CHARACTERS = 100_000

# A chart with its subcharts unpacked and its links followed.
CHART_FILES = 30_000
CHART_BYTES = 256 * MIB
CHART_DEPTH = 64
SUBCHARTS = 5_000

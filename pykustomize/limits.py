"""Bounds on what input may cost. docs/limits.md states each one."""

MIB = 1024 * 1024

FILE_BYTES = 128 * MIB
BASE_DEPTH = 100

YAML_DEPTH = 200
YAML_ALIAS_NODES = 1_000_000

INCLUDE_DEPTH = 1000
RENDERED_CHARACTERS = 128 * MIB
GENERATED_ITEMS = 5_000_000

# Helm's own limits on a chart archive.
ARCHIVE_BYTES = 100 * MIB
ARCHIVE_FILE_BYTES = 5 * MIB

"""Bounds on what input may cost. docs/limits.md states each one."""

from pykustomize.errors import LimitError

MIB = 1024 * 1024

FILE_BYTES = 128 * MIB
BASE_DEPTH = 100
# What a build may take in again because a base or a file is reached in several ways.
REPEATED_BASES = 20_000
REPEATED_BYTES = 64 * MIB
# With --follow: objects that lead to one another, objects in all, and how often one is built again
# because a ConfigMap or the like that it reads has changed.
FOLLOW_DEPTH = 20
FOLLOWED_OBJECTS = 10_000
INPUT_PERMUTATIONS = 10_000  # Flux Operator's own
FOLLOW_ATTEMPTS = 10
# What one ApplicationSet makes. The characters also bound what an Argo CD source's variables give.
GENERATOR_ROWS = 100_000
GENERATED_CHARACTERS = 64 * MIB
CRD_FIELDS = 100_000
# The text whose parses a Builder keeps. A chart counts as four times its size.
CACHED_PARSE_BYTES = 32 * MIB
# The builds whose record a Builder keeps for `explain`.
KEPT_RECORDINGS = 4

YAML_DEPTH = 200
YAML_ALIAS_NODES = 1_000_000
# So that many small files cannot each come up to that.
YAML_ALIAS_NODES_PER_CHARACTER = 100
# One document that needs the full parser, which is a hundred times slower than the usual one.
# Its lines, words and nodes count too: see yaml/nodes.py.
YAML_RARE_SYNTAX_CHARACTERS = 4 * MIB
WRITTEN_NODES = 2_000_000
WRITTEN_CHARACTERS = 256 * MIB

INCLUDE_DEPTH = 1000
# INCLUDE_DEPTH counts each template's name apart, as Helm does; this counts them together.
INCLUDE_TOTAL_DEPTH = 4000
TEMPLATE_NESTING = 100
TEMPLATE_ACTION_CHARACTERS = 5 * MIB
# Quotes, backslashes and asterisks in one template. The search for actions holds memory for each.
TEMPLATE_MARKS = 2_000_000
TEMPLATE_STEPS = 10_000_000
VALUE_DEPTH = 200
RENDERED_CHARACTERS = 64 * MIB
GENERATED_ITEMS = 2_000_000

# Helm's own limits on a chart archive.
ARCHIVE_BYTES = 100 * MIB
ARCHIVE_FILE_BYTES = 5 * MIB
ARCHIVE_ENTRIES = 20_000

# Pairs of elements in one merged list that repeat a merge key or lack it.
MERGE_AMBIGUOUS_PAIRS = 250_000
# What generators, patches, replacements, labels and the like put into the resources of a build.
COPIED_CHARACTERS = 128 * MIB

# A chart's regular expression: its nested parts, and its length with classes written out.
REGEX_DEPTH = 100
REGEX_CHARACTERS = 100_000
# Keys, certificates and password hashes that one release may make. Each is slow on purpose.
COSTLY_SECRETS = 200

# A chart with its subcharts unpacked and its links followed.
CHART_FILES = 30_000
CHART_BYTES = 256 * MIB
CHART_DEPTH = 64
SUBCHARTS = 5_000
RENDERED_DOCUMENTS = 100_000
# Entries copied in giving each chart of a release its values. A mapping or a list counts as 8.
COPIED_VALUES = 10_000_000
# What a release's --set flags and their like make: the indexes in their paths, added up.
ASSIGNED_ITEMS = 1_000_000
# Steps in matching a chart's paths against .helmignore: about one for each path and pattern.
IGNORE_STEPS = 3_000_000
# Subschemas applied in checking values against values.schema.json: in all, and one within another.
SCHEMA_STEPS = 400_000
SCHEMA_DEPTH = 1000
SCHEMA_DOCUMENTS = 200
# Compiling and matching its regular expressions, counted as TEMPLATE_STEPS are.
SCHEMA_PATTERN_STEPS = 5_000_000
# Checking one object against its CRD's schema, patterns and CEL rules; and the size of one rule.
CRD_STEPS = 1_000_000
CEL_DEPTH = 60
CEL_CHARACTERS = 20_000
# The reasons that are given for refusing one object.
FAULTS_PER_OBJECT = 50

# Downloads. A file or an index is bounded by FILE_BYTES, and a chart by ARCHIVE_BYTES.
MANIFEST_BYTES = 4 * MIB
LISTED_MANIFESTS = 100
TAGS = 100_000
TAG_PAGES = 1000
REDIRECTS = 10
CONNECT_SECONDS = 30
# As long as Helm waits: some servers build their index when it is asked for.
SILENCE_SECONDS = 120
DOWNLOAD_SECONDS = 300
RETRY_PAUSES = (0.25, 0.5, 1.0)
RETRY_AFTER_SECONDS = 60
CREDENTIAL_HELPER_SECONDS = 60
PARALLEL_DOWNLOADS = 8
CACHED_CHECKOUT_BYTES = 256 * MIB


class Budget:
    """A limit that is used up bit by bit. `excess` is the message for going past it."""

    __slots__ = ("_excess", "_file", "left")

    def __init__(self, limit: int, excess: str, file: str | None = None) -> None:
        self.left = limit
        self._excess = excess
        self._file = file

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise LimitError(self._excess, self._file)

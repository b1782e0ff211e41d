"""Go's text/template with the Sprig functions. It knows nothing of Helm.

`parser` and `actions` read a source, `expressions` turns its pipelines into closures, `runner` runs
it, and `templates` has the set that ties these together. `values` says how Go's values look in
Python, `signatures` how a function is declared, and `functions` holds the functions.
"""

from pykustomize.go.template.chance import Chance
from pykustomize.go.template.errors import EvaluationError
from pykustomize.go.template.formatting import format_value
from pykustomize.go.template.signatures import Function, FunctionTable
from pykustomize.go.template.templates import TemplateSet
from pykustomize.go.template.trees import to_tree
from pykustomize.go.template.values import (
    Int64,
    Map,
    NilList,
    NilMap,
    Slice,
    StringMap,
    Strings,
    Struct,
    Typed,
    from_bytes,
    to_bytes,
    type_of,
)

__all__ = [
    "Chance",
    "EvaluationError",
    "Function",
    "FunctionTable",
    "Int64",
    "Map",
    "NilList",
    "NilMap",
    "Slice",
    "StringMap",
    "Strings",
    "Struct",
    "TemplateSet",
    "Typed",
    "format_value",
    "from_bytes",
    "to_bytes",
    "to_tree",
    "type_of",
]

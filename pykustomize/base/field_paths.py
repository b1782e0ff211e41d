"""A path to a field as people type it, `spec.containers.[name=web].args.0`, and as a pointer."""

import re
from collections.abc import Iterable

_BARE_KEY = r"[^\s.\[\]\\](?:[^.\[\]\\]*[^\s.\[\]\\])?"
_KEY_IN_BRACKETS = r'[^\s=\[\]"](?:[^=\[\]]*[^\s=\[\]])?'
_STEP = r"""(?xs)
    \[ (?P<quoted> "(?:[^"\\]|\\.)*" ) \]
  | \[ (?P<key> [^=\[\]]* ) \]
  | (?P<condition> \[ [^=\[\]]* = .*? \] ) (?= [.\[] | \s*\Z )
  | (?P<bare> (?: \\\. | [^.] ) (?: \\\. | [^.\[] )* )
"""


def spelled(path: Iterable[str | int]) -> str:
    return ".".join(map(spelled_step, path))


def spelled_step(step: str | int) -> str:
    """A key with a dot stands in brackets, as in replacements, and an odder one in quotes too."""
    text = str(step)
    if text.isprintable() and re.fullmatch(_BARE_KEY, text):
        return text
    if text.isprintable() and re.fullmatch(_KEY_IN_BRACKETS, text):
        return f"[{text}]"
    import json

    return f"[{json.dumps(text, ensure_ascii=not text.isprintable())}]"


def split_steps(path: str) -> list[str]:
    r"""Return the keys, indexes and `[key=text]` conditions. `args[0]` and `a\.b` are read too."""
    steps = []
    for match in re.finditer(_STEP, path):
        if match["quoted"]:
            steps.append(_unquoted(match["quoted"]))
        elif step := match["key"] or match["condition"] or match[0].replace("\\.", ".").strip():
            steps.append(step)
    return steps


def _unquoted(text: str) -> str:
    import json

    try:
        return str(json.loads(text))
    except ValueError:
        return text[1:-1]


def read_pointer(pointer: str) -> list[str]:
    """Return the steps of a JSON pointer (RFC 6901), without what is before its first slash."""
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]


def write_pointer(steps: Iterable[str | int]) -> str:
    return "".join("/" + str(step).replace("~", "~0").replace("/", "~1") for step in steps)

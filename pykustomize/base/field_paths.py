"""A path to a field as people read and type it: `spec.containers.[name=web].args.0`."""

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

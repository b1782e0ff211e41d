"""text/template's `html`, `js` and `urlquery`."""

from __future__ import annotations

from typing import Any

from pykustomize.go.template.budget import translate_text
from pykustomize.go.template.functions.builtins import print_values
from pykustomize.go.template.signatures import FunctionTable
from pykustomize.go.template.values import is_stray_byte, to_bytes

FUNCTIONS = FunctionTable()

_HTML = {"\0": "\ufffd", '"': "&#34;", "'": "&#39;", "&": "&amp;", "<": "&lt;", ">": "&gt;"}


def _text_of(values: tuple[Any, ...]) -> str:
    return print_values(*("<no value>" if value is None else value for value in values))


@FUNCTIONS.define("html", "...any")
def escape_html(*values: Any) -> str:
    return translate_text(_text_of(values), lambda character: _HTML.get(character, character))


@FUNCTIONS.define("js", "...any")
def escape_javascript(*values: Any) -> str:
    return translate_text(_text_of(values), _javascript)


def _javascript(character: str) -> str:
    if character in "\\'\"":
        return "\\" + character
    is_kept = character.isprintable() or character == "\x7f" or is_stray_byte(character)
    if character in "<>&=" or not is_kept:
        return f"\\u{ord(character):04X}"
    return character


@FUNCTIONS.define("urlquery", "...any")
def escape_query(*values: Any) -> str:
    return translate_text(_text_of(values), _query)


def _query(character: str) -> str:
    if (character.isascii() and character.isalnum()) or character in "-_.~":
        return character
    return "+" if character == " " else "".join(f"%{byte:02X}" for byte in to_bytes(character))

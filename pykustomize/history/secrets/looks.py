"""Finds the secrets that a text shows by its look, whatever its format."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Iterator

from pykustomize.history.masking import Span
from pykustomize.history.secrets.names import is_harmless, is_named_secret, is_telling

KEY_MARK = r"[A-Z0-9 ]{0,40}PRIVATE KEY(?: BLOCK)?-----"
_PRIVATE_KEY = re.compile(
    rf"-----BEGIN {KEY_MARK}.*?(?:-----END {KEY_MARK}|\Z)|AGE-SECRET-KEY-[A-Z0-9-]{{59,}}",
    re.DOTALL,
)
_LOGINS = (
    # A password with a bare "/" makes a bad URL, but is a password all the same. A port is none.
    re.compile(
        r"""(?<!ssh):(?://|\\/\\/)(?P<login>[^\s/:?#"]+)@"""
        r"""|:(?://|\\/\\/)(?P<pair>[^\s/:?#"]*:(?!(?:\d+|\$\S\w+\S)[/?#,"])[^\s"]{1,500}?)"""
        r"""@(?!sha\d+:|[^\s/?#,"]*@)"""
    ),
    re.compile(r"(?<![\w.-])(?P<pair>[\w.-]+:[^\s\"]{1,500})@(?:tcp|unix)\("),  # for Go's MySQL
)

_NAME = r"(?P<name>[A-Za-z_][\w./-]{0,100})"
_QUOTED = r"""\\"(?P<escaped>.*?)\\"|"(?P<double>(?:[^"\\\n]|\\.)*)"|'(?P<single>(?:[^'\n]|'')*)'"""
_ARGUMENT = r"""(?:\{\{[^{}\n]*\}\}|\$\([^()\n]*\)|[^\s"])+"""
# Each is what leads up to a value, and what the value is if it has no quotes.
_SETTINGS = [
    (re.compile(lead, re.MULTILINE), re.compile(rf"{_QUOTED}|(?P<bare>{bare})"))
    for lead, bare in (
        (rf"""^[ \t#-]*["']?{_NAME}["']?(?::[ \t]+|[ \t]+=[ \t]*)""", r"[^\s{\[|>].*|[{|>]\w.*"),
        (rf"^[ \t]*(?:export )?{_NAME}=", r"(?:(?! [\w.-]+=| -)[^\n])+"),
        (rf"""[{{,][ \t]*\\?["']?{_NAME}(?:\\?["'][ \t]*:|: )[ \t]*""", r"[^\s{\[][^,}\n]*"),
        (rf"[?&]{_NAME}=", r"""[^\s&"']+"""),
        (rf"""(?<![^\s;,"'(])-{{0,2}}{_NAME}=""", _ARGUMENT),
        (rf"""(?<![^\s"'])--{_NAME}[ \t]+""", rf"(?![\\|<>-]){_ARGUMENT}"),
        (rf"^[ \t]*{_NAME}[ \t]+(?=[^\s=]\S*[ \t]*$)", r"[^\s{]\S*"),  # as in redis.conf
        (rf"<{_NAME}>", r"[^<\n]+(?=</)"),
        (r"(?i:\b(?P<name>authorization))[: \t\"']+(?:Bearer|Basic|token) ", r"""[^\s"']+"""),
        (rf"""\bname: ["']?{_NAME}["']?\s+value: """, r".+"),
    )
]
_MAY_TELL = re.compile(r"(?i)pass|pw|token|secret|key|cred|salt|pepper|psk|auth")

_LINE_BREAKS = re.compile(r"(?:\s|\\[rn])+")
_BASE64 = re.compile(
    rf"(?:[\w+/-]{{32,}}(?:{_LINE_BREAKS.pattern}[\w+/-]{{16,}})*|[\w+/-]{{11,}})={{0,2}}", re.ASCII
)
_READABLE = re.compile(r"[ -~]{8}")


def may_name_secret(text: str) -> bool:
    """A quick test that spares most texts a closer look."""
    return _MAY_TELL.search(text) is not None


def private_keys(text: str) -> Iterator[Span]:
    return (match.span() for match in _PRIVATE_KEY.finditer(text))


def logins(text: str) -> Iterator[Span]:
    if "@" not in text:
        return
    for pattern in _LOGINS:
        for match in pattern.finditer(text):
            part = str(match.lastgroup)
            secret = match[part].partition(":")[2] or match[part]
            if match[part] != "git" and not is_harmless(secret):
                yield match.span(part)


def named_values(text: str) -> Iterator[Span]:
    """Yield the values in such as `password: x`, `TOKEN=x`, `--api-key x` and `"secret":"x"`."""
    for lead, value in _SETTINGS:
        for start in lead.finditer(text):
            if is_telling(start["name"]) and (found := value.match(text, start.end())):
                part = str(found.lastgroup)
                if is_named_secret("", start["name"], found[part]):
                    yield found.span(part)


def blocks_in_template(text: str) -> Iterator[Span]:
    """For text that is nearly YAML: yield a Secret's data, and the lines below `password: |`."""
    has_secret = re.search(r"""\bkind["']?: *["']?Secret\b""", text)
    for key in re.finditer(rf"(?m)^(?P<indent>[ -]*){_NAME}:(?P<rest>.*)", text):
        is_data = key["name"] == "stringData" or (has_secret and key["name"] == "data")
        if is_data or (key["rest"].strip().startswith(("|", ">")) and is_telling(key["name"])):
            below = re.compile(rf"(?:\n+(?: {{{len(key['indent']) + 1}}}|\{{\{{).*)*")
            block = below.match(text, key.end())
            yield key.start("rest"), block.end() if block else key.end()


def in_base64(text: str, has_secret: Callable[[str], object]) -> Iterator[Span]:
    """Yield each run of base64 that encodes a text with a secret in it."""
    for run in _BASE64.finditer(text):
        if not run[0].islower() and any(map(has_secret, _decodings(run[0]))):
            yield run.span()


def _decodings(run: str) -> Iterator[str]:
    digits = _LINE_BREAKS.sub("", run).rstrip("=")
    # Letters in front of the base64 may have joined the run, so try each alignment.
    for start in range(4):
        whole = digits[start : -1 if (len(digits) - start) % 4 == 1 else None]
        decoded = base64.urlsafe_b64decode(f"{whole}==").decode(errors="replace")
        if _READABLE.search(decoded):
            yield decoded

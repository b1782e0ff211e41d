"""Tells from the name of a key, a variable or a flag whether its value is a secret."""

from __future__ import annotations

import re
from functools import lru_cache


def _words(name: str) -> list[str]:
    """`adminAPIKey`, `ADMIN_API_KEY` and `admin-api-key2` have the same words."""
    return [word.lower() for word in re.findall(r"[A-Z]{2,}s?(?![a-z])|[A-Z]?[a-z]+|[A-Z]", name)]


_OPENING_KEY = "api|access|app|auth|client|encryption|license|master|private|signing|ssh|tls"
_TELLING = re.compile(
    r".*(?:password|passwd|passphrase|token|secret)|(?:db|admin|root|user|require|smtp)?pass|pwd?"
    rf"|(?:{_OPENING_KEY}|secret)key|credentials?|creds|salt|pepper|psk|authorization|masterauth"
)
_HOLDS_MANY = _words("passwords tokens credentials")
_HOLDERS_OF_SECRETS = [_words(name) for name in ("secrets", "secretEnv", "secretData")]
# Last words that only say in what form the secret is given, as in `SECRET_KEY_BASE`.
_FORMS = _words("value base b64 hash data plain plaintext string str pem json")
# `passwordFile` and `tokenTTL` say something about a secret, and are none.
_ABOUT = _words("""
    name names namespace ref refs key keys field file filename path dir folder mount volume url uri
    endpoint port address id ids type kind class mode method provider manager management backend
    source store engine format encoding algorithm policy length size ttl expiry expiration lifetime
    timeout interval period duration seconds minutes hours days age prefix suffix header label
    labels annotation annotations selector env var variable param parameter claim audience audiences
    issuer scope scopes role user username login email version enabled authentication description
    title pattern template command image tag secrets location region project strategy
""")
# `tlsSecret` names a Secret, where `clientSecret` is one.
_NAMING_A_SECRET = _words("""
    pull tls ssl ca cert certs certificate password passwords credential credentials creds token key
    keys config configuration conf env from source target default kubeconfig keystore truststore
    trust connection registry required
""")
# `passwordKey` names an entry of a Secret, and `topologyKey` a label.
_NAMING_A_KEY = _ABOUT + _words("""
    password pass token credential credentials cert certificate ca crt config configmap map value
    values public pub authorized topology partition sort cache routing foreign index group message
    time log level tenant database db connection dsn taint toleration node match by discovery object
    bucket limits category
""")
_FIRST_OF_A_SWITCH = _words("use create generate enable automount checksum")

_REFERENCE = re.compile(
    r"""(?x)
    \$?\$\{ (?:env:)? [\w.]+ (?: :?[-=] (?:""|'')? )? \}   # ${VAR}, with no default
  | \$\( [\w.]+ \) | \$[A-Z][A-Z_0-9]*\b | \$__\w+\{ [^{}]* \}
  | (?: \$\( | ` ) (?: < | cat\b | [a-z]+\s ) .*           # a shell command
  | \{\{ (?! [^{}]* default ) [^{}"'`]* (?: [.$] | include ) [^{}]* \}\} | \{\{ [\w\s]* \}\}
  | <path:[^<>]*> | PLACEHOLDER_\w+
    """
)
_SAYS_NOTHING = re.compile(
    r"(?i)[\s:\"']*(?:true|false|yes|no|on|off|null|none|bearer|basic|~)?\s*"
)
_FILE = re.compile(r"(?:file://)?(?:/[a-z.][a-z0-9._-]*){2,}")
_ONE_WORD = re.compile(r"(?![\d.]+\W?[a-zA-Z]{0,2}\Z)\S+")  # but no number, such as `24h`
_ANY_TEXT = re.compile(r".*", re.DOTALL)
_ENCODED_LOGIN = re.compile(r"(?=.*[\d=])(?=.*[A-Z])[\w+/]{8,}=*")
_LONGEST_WORD = 12
_SHORTEST_ODD_TEXT = 6


def is_harmless(text: str) -> bool:
    """Say whether a text is empty, a boolean, or only stands for what is filled in later."""
    return bool(_SAYS_NOTHING.fullmatch(_REFERENCE.sub("", text)))


def is_distinctive(text: str) -> bool:
    """Say whether a text is too odd to stand elsewhere by chance, as `postgres` could."""
    return len(text) > _LONGEST_WORD or (len(text) >= _SHORTEST_ODD_TEXT and not text.isalpha())


def is_named_secret(holder: str, name: str, text: str) -> bool:
    """Say whether a name, within the key `holder`, says that its text is a secret."""
    form = _form_of_secrets(holder, name)
    return bool(form and form.fullmatch(text)) and not (is_harmless(text) or _FILE.fullmatch(text))


def is_telling(name: str) -> bool:
    return _form_of_secrets("", name) is not None


@lru_cache(4096)
def _form_of_secrets(holder: str, name: str) -> re.Pattern[str] | None:
    """Return what a text under a name must look like to be a secret, if it can be one."""
    above, words = _words(holder), _words(name)
    while words and words[-1] in _FORMS:
        words.pop()
    if not words:  # as in `password: {value: ...}`
        return _form_of_secrets("", holder) if above else None
    *before, last = words
    if _is_reference(above, words) or words[0] in _FIRST_OF_A_SWITCH or "proxy_pass" in name:
        return None
    if last in ("key", "keys"):
        opens = "/" not in name and (name == "KEY" or _opens_something(above, before))
        return _ANY_TEXT if opens else None
    if last == "secret" and ("/" in name or "".join(before[-1:]) in _NAMING_A_SECRET):
        return None
    if words == ["secret"] and above[-1:] in (["tls"], ["certificate"]):
        return None
    if _TELLING.fullmatch(last):
        return _ANY_TEXT
    if last == "auth":  # as in Docker's config.json
        return _ENCODED_LOGIN
    # `PASSWORD_ADMIN` and `tokens: {ci: ...}` are less sure, so prose and numbers stay.
    is_many = above in _HOLDERS_OF_SECRETS or any(
        word in _HOLDS_MANY for word in (last, *above[-1:])
    )
    is_within = is_many or any(map(_TELLING.fullmatch, before))
    return _ONE_WORD if is_within and last not in _ABOUT and "/" not in name else None


def _is_reference(above: list[str], words: list[str]) -> bool:
    """As in `existingSecret`, and in what `secretKeyRef` and `secretKeys` hold."""
    return "existing" in above + words or above[-1:] == ["ref"] or above[-2:] == ["secret", "keys"]


def _opens_something(above: list[str], before: list[str]) -> bool:
    """Say whether `key`, after these words, is one that opens, and no key of a mapping."""
    if not before:
        return bool(above and re.fullmatch(_OPENING_KEY, above[-1]))
    if "secret" in before[1:] and before[before.index("secret", 1) - 1] in _NAMING_A_SECRET:
        return False
    return before[-1] not in _NAMING_A_KEY

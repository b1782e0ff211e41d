"""Findings as people, GitHub Actions and SARIF readers take them."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from pykustomize.base.reports import Finding, Rule
from pykustomize.base.wording import harmless, harmless_lines
from pykustomize.commands.check.rules import BUILD_FAILED
from pykustomize.errors import BuildError

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def as_text(findings: Sequence[Finding]) -> str:
    return harmless_lines("".join(f"{harmless(line)}\n" for f in findings for line in _lines(f)))


def _lines(finding: Finding) -> tuple[str, str, str]:
    place = f"{finding.file}:{finding.line}" if finding.line else finding.file
    heading = f"{place}: {_subject(finding)} [{finding.rule}]"
    return heading, f"  {finding.message}", f"  to do: {finding.advice}"


def as_github_commands(findings: Sequence[Finding], failures: Sequence[BuildError]) -> str:
    """Return the workflow commands that annotate the lines of a pull request."""
    commands = []
    for each in _without_failures(findings):
        level = "notice" if each.is_hint else "warning"
        commands.append(_command(level, _whole(each), each.file, each.line, each.rule))
    commands += (_command("error", e.message, e.file, e.line, "build failed") for e in failures)
    return "".join(commands)


def _command(level: str, message: str, file: str | None, line: int | None, title: str) -> str:
    properties = ",".join(
        f"{key}={str(value).translate(_GITHUB_PROPERTY)}"
        for key, value in (("file", file), ("line", line), ("title", title))
        if value
    )
    return harmless(f"::{level} {properties}::{message.translate(_GITHUB_MESSAGE)}") + "\n"


def as_sarif(
    findings: Sequence[Finding],
    failures: Sequence[BuildError],
    rules: Sequence[Rule],
    version: str,
) -> dict[str, Any]:
    """Return a SARIF 2.1.0 log."""
    described = [
        {
            "id": rule.name,
            "shortDescription": {"text": rule.summary},
            "defaultConfiguration": {"level": _sarif_level(rule)},
        }
        for rule in rules
    ]
    results = [
        {"ruleId": each.rule} | _sarif_entry(_sarif_level(each), _whole(each), each.file, each.line)
        for each in findings
    ]
    errors = [_sarif_entry("error", each.message, each.file, each.line) for each in failures]
    run = {
        "tool": {"driver": {"name": "pykustomize", "version": version, "rules": described}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": errors}],
        "results": results,
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _sarif_level(about: Rule | Finding) -> str:
    return "note" if about.is_hint else "warning"


def _sarif_entry(level: str, message: str, file: str | None, line: int | None) -> dict[str, Any]:
    # A single brace would start a placeholder.
    text = message.replace("{", "{{").replace("}", "}}")
    entry: dict[str, Any] = {"level": level, "message": {"text": text}}
    if file:
        region = {"region": {"startLine": line}} if line else {}
        location = {"artifactLocation": {"uri": _uri(file)}, **region}
        entry["locations"] = [{"physicalLocation": location}]
    return entry


def _uri(file: str) -> str:
    if Path(file).is_absolute():
        return Path(file).as_uri()
    return quote(file, safe="/:" if "://" in file else "/", errors="surrogateescape")


def _without_failures(findings: Sequence[Finding]) -> list[Finding]:
    """This format has a level of its own for those."""
    return [each for each in findings if each.rule != BUILD_FAILED.name]


def _subject(finding: Finding) -> str:
    return ", ".join(filter(None, (finding.object, finding.field)))


def _whole(finding: Finding) -> str:
    return f"{_subject(finding)}: {finding.message}\nTo do: {finding.advice}"

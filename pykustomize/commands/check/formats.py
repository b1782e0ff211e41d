"""Findings as people, GitHub Actions and SARIF readers take them."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from textwrap import dedent
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from pykustomize.base.findings import Finding
from pykustomize.base.reports import Rule
from pykustomize.base.wording import harmless, harmless_lines
from pykustomize.commands.check.rules import BUILD_FAILED
from pykustomize.commands.running import Run
from pykustomize.kustomize.kustomization import FILE_NAMES
from pykustomize.sources.files.paths import absolute_path, is_within, path_below
from pykustomize.sources.files.view import Files

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_GITHUB_MESSAGE = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
_GITHUB_PROPERTY = _GITHUB_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})

_Level = Literal["note", "warning", "error"]


def as_text(findings: Sequence[Finding]) -> str:
    return harmless_lines("".join(f"{harmless(line)}\n" for f in findings for line in _lines(f)))


def _lines(finding: Finding) -> Iterator[str]:
    yield f"{_place(finding.file, finding.line)}: {_subject(finding)} [{finding.rule}]"
    is_failure = finding.rule == BUILD_FAILED.name
    for line in finding.message.split("\n") if is_failure else [finding.message]:
        yield f"  {line}"
    yield f"  to do: {finding.advice}"


def _place(file: str, line: int | None) -> str:
    return f"{file}:{line}" if line else file


def _subject(finding: Finding) -> str:
    return ", ".join(filter(None, (finding.object, finding.field)))


class Annotation(NamedTuple):
    """A finding or a failure, at a file of the repository. GitHub takes no other place."""

    level: _Level
    rule: str
    message: str
    file: str
    """From the top of the repository, with no link on the way."""
    line: int


def annotations_for(run: Run, findings: Sequence[Finding]) -> list[Annotation]:
    """Failures come first, as GitHub shows only so many."""
    folder = [*run.keywords["targets"], os.curdir][0]
    repository, made = _Repository(folder), []
    for root, error in run.failures:
        at = repository.placed(error.message, error.file, error.line, root)
        made.append(Annotation("error", BUILD_FAILED.name, *at))
    for each in findings:
        message = f"{_subject(each)}: {each.message}\nTo do: {each.advice}"
        at = repository.placed(message, each.file, each.line, folder)
        made.append(Annotation(_level(each), each.rule, *at))
    return made


def _level(about: Rule | Finding) -> _Level:
    return "note" if about.is_hint else "warning"


class _Repository:
    """The one that holds the working folder, or else the first target."""

    def __init__(self, target: str) -> None:
        self._files = Files()
        here, there = self._real(os.curdir), self._real(target)
        enclosing = self._files.enclosing_repository
        self._top = enclosing(here) or enclosing(there) or here

    def placed(
        self, message: str, file: str | None, line: int | None, root: str
    ) -> tuple[str, str, int]:
        """A download, a folder or a file outside goes into the message, at a file of the root."""
        if file and self._has(path := self._real(file)):
            return message, path_below(path, self._top), line or 1
        nearby = (path for folder in (file or root, root, self._top) for path in self._in(folder))
        stand_in = next(filter(self._has, nearby), os.path.join(self._top, FILE_NAMES[0]))
        prefix = f"{_place(file, line)}: " if file else ""
        return prefix + message, path_below(stand_in, self._top), 1

    def _in(self, folder: str) -> Iterator[str]:
        """Yield a folder's kustomization first, and then its other files."""
        folder = self._real(folder)
        if is_within(folder, self._top) and self._files.is_folder(folder):
            yield from (self._real(os.path.join(folder, name)) for name in FILE_NAMES)
            below = self._files.walk(folder, lambda path: os.path.basename(path) != ".git")
            yield from map(self._real, below)

    def _has(self, path: str) -> bool:
        return is_within(path, self._top) and self._files.is_file(path)

    def _real(self, path: str) -> str:
        return self._files.real_path(absolute_path(path))


def as_github_commands(annotations: Sequence[Annotation], omissions: Sequence[str]) -> str:
    """Return the workflow commands that annotate the lines of a pull request."""
    # As one notice, since GitHub shows only ten.
    commands = [_command("notice", "\n".join(omissions), title="not checked")] if omissions else []
    for level, rule, message, file, line in annotations:
        name = "notice" if level == "note" else level
        commands.append(_command(name, message, file=file, line=str(line), title=rule))
    return "".join(commands)


def _command(name: str, message: str, **properties: str) -> str:
    pairs = (f"{key}={value.translate(_GITHUB_PROPERTY)}" for key, value in properties.items())
    return harmless(f"::{name} {','.join(pairs)}::{message.translate(_GITHUB_MESSAGE)}") + "\n"


def as_sarif(
    annotations: Sequence[Annotation], omissions: Sequence[str], rules: Sequence[Rule], version: str
) -> dict[str, Any]:
    """Return a SARIF 2.1.0 log. A failure is a result too, as GitHub lists only those."""
    described = list(map(_sarif_rule, dict.fromkeys([BUILD_FAILED, *rules])))
    errors = [_sarif_entry(each) for each in annotations if each.level == "error"]
    notes = [{"level": "note", "message": _sarif_message(each)} for each in omissions]
    invocation = {"executionSuccessful": not errors, "toolExecutionNotifications": errors + notes}
    run = {
        "tool": {"driver": {"name": "pykustomize", "version": version, "rules": described}},
        "invocations": [invocation],
        "results": [{"ruleId": each.rule} | _sarif_entry(each) for each in annotations],
    }
    return {"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]}


def _sarif_rule(rule: Rule) -> dict[str, Any]:
    manual = dedent(rule.manual).strip()
    first_paragraph = " ".join(manual.partition("\n\n")[0].split())
    return {
        "id": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": first_paragraph},
        "help": {"text": manual, "markdown": manual},
        "defaultConfiguration": {"level": "error" if rule is BUILD_FAILED else _level(rule)},
    }


def _sarif_entry(annotation: Annotation) -> dict[str, Any]:
    location = {
        "artifactLocation": {"uri": quote(annotation.file, errors="surrogateescape")},
        "region": {"startLine": annotation.line},
    }
    return {
        "level": annotation.level,
        "message": _sarif_message(annotation.message),
        "locations": [{"physicalLocation": location}],
    }


def _sarif_message(text: str) -> dict[str, str]:
    # A single brace would start a placeholder.
    return {"text": text.replace("{", "{{").replace("}", "}}")}

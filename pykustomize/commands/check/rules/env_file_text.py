"""`env-file-text`, which generators/env_files.py reports."""

from pykustomize.commands.check.rule import Rule


class EnvFileText(Rule):
    name = "env-file-text"
    summary = "An env file's quotes, spaces or comment become part of a value"

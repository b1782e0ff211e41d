"""The commands, with their errors raised and not printed."""

from functools import partial

from pykustomize.cli import create, edit
from pykustomize.cli.arguments import dispatch

run_edit = partial(dispatch, edit.COMMAND, "edit")
run_create = partial(dispatch, create.COMMAND, "create")

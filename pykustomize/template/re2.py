"""The old place of `pykustomize.re2`, until kube/targets.py imports the new one."""

from pykustomize.re2 import compile_regex

__all__ = ["compile_regex"]

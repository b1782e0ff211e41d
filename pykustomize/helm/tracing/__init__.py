"""A slower render that says where each line of the output comes from.

Each value travels with its `origins`, and the `ledger` knows those of the entries of maps and
lists. `rules` and `formats` say how functions pass origins on. `running` ties these to the template
engine, which calls every function just as in a plain render.
"""

from pykustomize.helm.tracing.branches import BranchSet, BranchTrace
from pykustomize.helm.tracing.running import TracingSet

__all__ = ["BranchSet", "BranchTrace", "TracingSet"]

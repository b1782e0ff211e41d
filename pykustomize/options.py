"""The flags of one build."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

KUSTOMIZE_VERSION = "v5.8.1"
LOAD_RESTRICTORS = ("LoadRestrictionsRootOnly", "LoadRestrictionsNone")
NAMESPACE_POLICIES = ("consistent", "upstream")
ORDERS = ("legacy", "none")
GO_BOOLEANS = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True)
GO_BOOLEANS |= dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False)


class Options(NamedTuple):
    enable_helm: bool = False
    namespace: str = ""
    consistent_namespaces: bool = True
    restricted: bool = True
    kube_version: str = ""
    api_versions: Sequence[str] = ()
    helm_debug: bool = False
    enable_plugins: bool = False
    enable_exec: bool = False
    env: Sequence[str] = ()
    reorder: str = ""
    managed_by_label: bool = False
    cache_dir: str | None = None
    offline: bool = False
    plain_http: bool = False
    progress: Callable[[str], None] | None = None

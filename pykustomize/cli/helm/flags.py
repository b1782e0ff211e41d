"""The flags of every helm command."""

from pykustomize.cli.arguments import Flag


def accepted(switches: str = "", with_values: str = "") -> list[Flag]:
    """Return flags that change nothing without a cluster."""
    return [*map(Flag, switches.split()), *(Flag(name, "VALUE") for name in with_values.split())]


GLOBAL_FLAGS = (
    Flag("namespace", "NS", "the release's namespace [$HELM_NAMESPACE]", "n"),
    Flag("debug", help="print a template's output even if it is not valid YAML [$HELM_DEBUG]"),
    Flag("kubeconfig", "FILE", "read for its context's namespace only [$KUBECONFIG]"),
    Flag("kube-context", "NAME", "that context [$HELM_KUBECONTEXT]"),
    Flag("repository-config", "FILE", "Helm's repositories.yaml [$HELM_REPOSITORY_CONFIG]"),
    Flag("repository-cache", "DIR", "where indexes are saved [$HELM_REPOSITORY_CACHE]"),
    Flag("registry-config", "FILE", "logins for registries [$HELM_REGISTRY_CONFIG]"),
    *accepted(
        "kube-insecure-skip-tls-verify",
        "burst-limit color colour content-cache kube-apiserver kube-as-group kube-as-user "
        "kube-ca-file kube-tls-server-name kube-token qps",
    ),
)

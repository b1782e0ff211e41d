"""The variables of Argo CD's build environment, such as `$ARGOCD_APP_NAME`."""

import re

from pykustomize.gitops.argo.specs import ApplicationSource, ApplicationSpec
from pykustomize.gitops.following import Following
from pykustomize.gitops.placeholders import placeholder
from pykustomize.sources.charts.versions import is_exact
from pykustomize.sources.git.url import GitLocation

# As Go's os.Expand reads them: ${NAME}, $ with one of the shell's special characters, or $NAME.
_REFERENCE = re.compile(r"\$(?:\{([^}]{0,256})\}|([{*#$@!?0-9-]|\w+))", re.ASCII)
_REVISION_LENGTHS = {
    "ARGOCD_APP_REVISION": None,
    "ARGOCD_APP_REVISION_SHORT": 7,
    "ARGOCD_APP_REVISION_SHORT_8": 8,
}


class BuildVariables:
    def __init__(
        self, name: str, spec: ApplicationSpec, source: ApplicationSource, following: Following
    ) -> None:
        self._source = source
        self._following = following
        self._values = {
            "$": "$",
            "ARGOCD_APP_NAME": name,
            "ARGOCD_APP_NAMESPACE": spec.destination.namespace,
            "ARGOCD_APP_PROJECT_NAME": spec.project,
            "ARGOCD_APP_SOURCE_REPO_URL": source.repo_url,
            "ARGOCD_APP_SOURCE_PATH": source.path,
            "ARGOCD_APP_SOURCE_TARGET_REVISION": source.target_revision,
        }

    def expand(self, text: str) -> str:
        """A variable that Argo CD does not set is empty."""

        def expanded(match: re.Match[str]) -> str:
            value = self._value(match[1] or match[2] or "")
            self._following.budget.spend(len(value))
            return value

        return _REFERENCE.sub(expanded, text)

    def _value(self, name: str) -> str:
        if name not in _REVISION_LENGTHS:
            return self._values.get(name, "")
        source, revision = self._source, self._source.target_revision
        if is_exact(revision) if source.chart else GitLocation("", revision).names_commit:
            return revision[: _REVISION_LENGTHS[name]]
        self._following.report.warn(
            f"{source.place}: {name} is a placeholder; it is known only where targetRevision is "
            "a full commit hash, or an exact version of a chart"
        )
        return placeholder(name)

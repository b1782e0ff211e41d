"""The chart of `render_chart`, which no kustomization describes."""

from pykustomize import helm
from pykustomize.generators.chart import ChartGenerator
from pykustomize.generators.chart_values import read_file
from pykustomize.kube.fields import Tree
from pykustomize.sources.loader import Loader
from pykustomize.transformers.base import Context


class StandaloneChart(ChartGenerator):
    """It may be an archive, and its values are layered by Helm's rules alone."""

    def _load(self, loader: Loader) -> helm.Chart:
        if loader.is_file(self._folder()):
            return helm.load_chart(loader.files, loader.path_of(self._folder()), None)
        return super()._load(loader)

    def _values(self, chart: helm.Chart, context: Context) -> list[Tree]:
        # The caller named these files, so they may be anywhere.
        anywhere = Loader(context.loader.workspace, context.loader.root, restricted=False)
        entry = self.entry
        first = [read_file(entry.values_file, anywhere)] if entry.values_file else []
        rest = [read_file(path, anywhere) for path in entry.additional_values_files]
        return [*first, entry.values_inline, *rest]

"""`unlisted-file`."""

from __future__ import annotations

from pykustomize.base.reports import Rule
from pykustomize.base.wording import few_of
from pykustomize.commands.check.finder import Finder
from pykustomize.commands.check.finished_build import FinishedBuild
from pykustomize.sources.files.paths import is_within

UNLISTED_FILE = Rule(
    "unlisted-file",
    "A file of resources is in no kustomization",
    """
    A file of resources lies beside a kustomization, or in a subfolder with none of its own, and no
    build reads it.

    ```yaml
    resources: [deployment.yaml]  # service.yaml is in the folder too
    ```

    List it, or remove it. A file that the kustomization names in a comment is passed over. So are
    hidden files, names with the word `example`, `sample`, `template`, `tmpl`, `dist` or `test`, and
    Secrets with a placeholder such as `changeme`. Where the build has Flux or Argo CD objects, so
    are subfolders of which nothing is read.
    """,
    is_hint=True,
)


class UnlistedFile(Finder):
    rules = (UNLISTED_FILE,)

    def finished(self, build: FinishedBuild) -> None:
        for folder, entry, real_path, objects in build.unlisted_files:
            path = folder.loader.path_of(entry)
            if any(is_within(path, named) for named in folder.paths_in_comments()):
                continue
            names = few_of([str(each.id) for each in objects])
            message = "nothing lists this file, so it is not in the build"
            advice = f"list {entry} in {folder.place.file}, or remove it"
            self.report(names, objects[0].place, message, advice, (), unless_read=real_path)

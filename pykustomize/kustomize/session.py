"""What the builds of one run share."""

from collections.abc import Iterator
from contextlib import contextmanager

from pykustomize.base.parses import ParseCache
from pykustomize.base.reports import Report
from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import LimitError
from pykustomize.kube.growth import Growth
from pykustomize.kube.schema import Schema
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.observer import UNOBSERVED, Observer
from pykustomize.options import BuildOptions
from pykustomize.sources.files.paths import absolute_path
from pykustomize.sources.files.reads import Reads, RecordingTree
from pykustomize.sources.files.tree import Disk, FileTree
from pykustomize.sources.files.view import Files
from pykustomize.sources.loader import Loader
from pykustomize.sources.remotes import Remotes
from pykustomize.sources.workspace import Workspace


class Session(NamedTuple):
    """One call of the library, or one command, in one thread.

    Within it a file, a branch or a version range is looked up once.
    `_replace` gives a session with other
    options or another file tree, which shares the downloads and the parses.
    """

    options: BuildOptions
    parses: ParseCache
    tree: FileTree
    remotes: Remotes
    own_commits: frozenset[str] = frozenset()
    """A git source that stands at one of these commits is the repository that is being built."""

    @classmethod
    def start(cls, options: BuildOptions, parses: ParseCache | None = None) -> "Session":
        """`options` come from `checked_options`. The caller closes the session."""
        # An exec function may write files.
        disk = Disk(is_still=not options["enable_exec"])
        return cls(options, parses or ParseCache(), disk, Remotes(options))

    def close(self) -> None:
        self.remotes.close()

    def recording(self) -> tuple["Session", Reads]:
        """Return a session that notes what it asks of the files, and where it notes that."""
        reads = Reads(self.remotes.checkouts)
        return self._replace(tree=RecordingTree(self.tree, reads)), reads

    def new_loader(self, folder: str = ".") -> Loader:
        """Return a loader that starts in a folder, with a view of the files all of its own."""
        files, in_memory = Files(self.tree), self.options["files"] or {}
        files.mount({absolute_path(path): _as_bytes(data) for path, data in in_memory.items()})
        restricted = self.options["load_restrictor"] == "LoadRestrictionsRootOnly"
        workspace = Workspace(files, self.remotes, self.parses)
        return Loader(workspace, files.real_path(absolute_path(folder)), restricted)

    @contextmanager
    def new_build(self, loader: Loader, observer: Observer = UNOBSERVED) -> Iterator[Context]:
        try:
            yield Context(loader, self.options, Schema(), Report(), Growth(), observer, [])
        except RecursionError:
            raise LimitError("the input is nested past Python's recursion limit") from None


def _as_bytes(content: str | bytes) -> bytes:
    return content.encode(errors="surrogatepass") if isinstance(content, str) else content

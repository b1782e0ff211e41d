from pathlib import Path

from tests.helm.support import chart
from tests.support import write

PROBE = """\
kind: ConfigMap
metadata:
  name: {{ .Chart.Name }}
data:
  version: {{ .Chart.Version }}
"""


def write_chart(folder, files=None, **metadata):
    """Write a chart that, unless it is given files, prints its name and version."""
    contents = chart(Path(folder).name, files or {"templates/probe.yaml": PROBE}, **metadata)
    write({f"{folder}/{path}": data for path, data in contents.items()})


def versions(resources):
    return {each["metadata"]["name"]: each["data"]["version"] for each in resources}


def files_below(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}

"""Small charts in memory. What the tests expect of them is what helm 4.2.0 does."""

import base64
import io
import json
import os
import tarfile

from pykustomize import helm
from pykustomize.errors import DownloadError
from pykustomize.sources.files.view import Files


def chart(name="demo", files=None, values=None, subcharts=(), **metadata):
    """Return a chart's files. `metadata` is added to its Chart.yaml."""
    metadata = {"apiVersion": "v2", "name": name, "version": "1.0.0"} | metadata
    own = {"Chart.yaml": json.dumps(metadata)}
    if values is not None:
        own["values.yaml"] = values if isinstance(values, str | bytes) else json.dumps(values)
    for subchart in subcharts:
        folder = f"charts/{json.loads(subchart['Chart.yaml'])['name']}"
        own |= {f"{folder}/{path}": data for path, data in subchart.items()}
    return {path: to_bytes(data) for path, data in (own | (files or {})).items()}


def dependency(name, **fields):
    fields = {field.replace("_", "-"): value for field, value in fields.items()}
    return {"name": name, "version": "1.0.0"} | fields


def config_map(name, extra="", kind="ConfigMap"):
    return f"apiVersion: v1\nkind: {kind}\nmetadata:\n  name: {name}\n{extra}"


def packed(files, top="demo"):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", compresslevel=1) as archive:
        for path, data in files.items():
            entry = tarfile.TarInfo(f"{top}/{path}")
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def to_bytes(data):
    return data.encode() if isinstance(data, str) else data


def no_network(url):
    raise DownloadError(f"cannot fetch {url}")


def in_memory(files):
    """Load a chart from a folder `demo` that is not on the disk."""
    folder, view = os.path.abspath("demo"), Files()
    view.mount({os.path.join(folder, *p.split("/")): to_bytes(data) for p, data in files.items()})
    return helm.load_chart(view, folder, None)


def render(files, *values, warnings=None, fetch_url=no_network, **options):
    """Render with some values files, each given as its text or its tree."""
    texts = [each if isinstance(each, str | bytes) else json.dumps(each) for each in values]
    warnings = [] if warnings is None else warnings
    rendering = helm.render(
        in_memory(files),
        [helm.read_values(to_bytes(text), "user.yaml") for text in texts],
        helm.ReleaseOptions(**options),
        fetch_url,
        warnings.append,
    )
    warnings += rendering.repeated_key_warnings()
    return rendering


def bodies(rendering):
    return [document.value for each in rendering.manifests for document in each.documents]


def names(rendering):
    return [body["metadata"]["name"] for body in bodies(rendering)]


def output(template, files=None, *values, within="", **options):
    """Return what a template prints in a chart or, with `within="charts/x/"`, in a subchart."""
    probe = {
        f"{within}templates/_probe": f'{{{{ define "probe" }}}}{template}{{{{ end }}}}',
        f"{within}templates/probe.yaml": 'probe: "{{ include "probe" . | b64enc }}"',
    }
    rendering = render((files or chart()) | probe, *values, **options)
    [printed] = [body["probe"] for body in bodies(rendering) if "probe" in body]
    return base64.b64decode(printed).decode()


def evaluate(expression, *arguments, **options):
    return output(f"{{{{ {expression} }}}}", *arguments, **options)


def values_seen(*arguments, **options):
    return json.loads(evaluate("toJson .Values", *arguments, **options))

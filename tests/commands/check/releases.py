"""Small charts for the tests of the rules about values."""

from tests.commands.check.trees import check


def chart_files(name, files):
    files = {"Chart.yaml": f"apiVersion: v2\nname: {name}\nversion: 1.0.0"} | files
    return {f"charts/{name}/{path}": text for path, text in files.items()}


def check_release(values, files, rule, entry="", **options):
    """Check a chart that has these `files`, with `values` as its valuesFile."""
    kustomization = f"helmCharts: [{{name: app, valuesFile: values.yaml, {entry}}}]"
    tree = chart_files("app", files) | {"values.yaml": values}
    return check(kustomization, tree, select=[rule], **options)

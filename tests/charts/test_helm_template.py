"""`pykustomize helm template`. The expected output is helm 4.2.0's."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.charts.support import files_below, write_chart
from tests.support import environment, write

SERVICE = "---\n# Source: app/templates/a.yaml\nkind: Service\nrepeated: 1\nrepeated: 2\n"
SECRET = "---\n# Source: app/templates/a.yaml\nkind: Secret\n\n"
CRD = "---\n# Source: app/crds/a.yaml\nkind: [unread\n\n"
HOOK = "kind: {}\nmetadata:\n  annotations: {{helm.sh/hook: {}}}\n"
JOB = f"---\n# Source: app/templates/job.yaml\n{HOOK.format('Job', 'pre-install')}\n"
TEST = f"---\n# Source: app/templates/test.yaml\n{HOOK.format('Pod', 'test')}\n"


@pytest.fixture
def app():
    files = {
        "templates/a.yaml": "kind: Service\nrepeated: 1\nrepeated: 2\n\n---\nkind: Secret\n",
        "templates/job.yaml": HOOK.format("Job", "pre-install"),
        "templates/test.yaml": HOOK.format("Pod", "test"),
        "crds/a.yaml": "kind: [unread\n",
    }
    write_chart("app", files)


@pytest.fixture
def printed(helm):
    """Return what an expression prints under some arguments, which name the chart `c`."""

    def run(expression, *arguments):
        write_chart("c", {"templates/a.yaml": f"# {{{{ {expression} }}}}"})
        return helm(*arguments).splitlines()[2].removeprefix("# ")

    return run


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("", SECRET + SERVICE + TEST + JOB),
        ("--include-crds --skip-crds --skip-tests", CRD + SECRET + SERVICE + JOB),
        ("--no-hooks", SECRET + SERVICE),
        ("--no-hooks --no-hooks=false", SECRET + SERVICE + TEST + JOB),
        ("-s templates/test.yaml -s templates/[a]*", f"{TEST[:-1]}{SECRET[:-1]}{SERVICE}"),
        ("--dry-run=client --wait --timeout 5m --kube-token x", SECRET + SERVICE + TEST + JOB),
    ],
)
def test_output(app, helm, flags, expected):
    assert helm("template", "app", *flags.split()) == expected


@pytest.mark.parametrize(
    "line",
    [
        "template r c -n prod",
        "-n prod template r c",
        "--debug template -n=prod r c",
        "template r -nprod -- c",
        "template --namespace=other r c --namespace prod",
        'template -gn prod c --name-template {{"r"}}',
    ],
)
def test_flags_are_read_as_go_reads_them(printed, line):
    assert printed("list .Release.Name .Release.Namespace", *line.split()) == "[r prod]"


def test_capabilities_and_upgrades(printed):
    has = '(.Capabilities.APIVersions.Has "b/v1")'
    expression = f"list .Release.IsUpgrade .Capabilities.KubeVersion.Minor {has}"
    flags = ["--is-upgrade", "--kube-version=1.29", "-a", "a/v1,b/v1"]
    assert printed(expression, "template", "c", *flags) == "[true 29 true]"


def test_values_in_helms_order(printed, site, monkeypatch):
    write({"one.yaml": "a: file\nb: file\nc: file", "text": "line"})
    site.routes["/two.yaml"] = b"b: url\nc: url\nd: url"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"c: stdin")))
    flags = (
        "--set-literal h=-1,2 --set-file g=text,h=text --set-string f=1,g=1 --set e=1,f=1 "
        f"--set-json d=[1],e=2 -f=one.yaml,{site.url}/two.yaml -f -"
    )
    assert printed("toJson .Values", "template", "c", *flags.split()) == (
        '{"a":"file","b":"url","c":"stdin","d":[1],"e":1,"f":"1","g":"line","h":"-1,2"}'
    )


def test_where_the_namespace_comes_from(printed, monkeypatch):
    def namespace(*flags):
        return printed(".Release.Namespace", "template", "c", *flags)

    contexts = "[{name: a, context: {namespace: from-a}}, {name: b, context: {namespace: from-b}}]"
    write({"config": f"current-context: a\ncontexts: {contexts}"})
    assert namespace() == "default"
    assert namespace("--kubeconfig=config") == "from-a"
    monkeypatch.setenv("KUBECONFIG", f"missing{os.pathsep}config")
    assert namespace("--kube-context=b") == "from-b"
    monkeypatch.setenv("HELM_NAMESPACE", "variable")
    assert (namespace(), namespace("-n", "flag")) == ("variable", "flag")


def test_the_schema_can_be_skipped(helm, refusal):
    write_chart("app", {"values.schema.json": '{"properties": {"n": {"type": "integer"}}}'})
    assert helm("template", "app", "--set", "n=1") == "\n"
    assert "schema" in refusal("template", "app", "--set", "n=x")
    assert helm("template", "app", "--set", "n=x", "--skip-schema-validation") == "\n"


def test_output_dir(app, helm):
    flags = ["--output-dir", "out", "--release-name", "--include-crds", "--skip-tests"]
    own = os.path.join("out", "r", "app/templates")
    assert helm("template", "r", "app", *flags) == (
        f"wrote out{os.sep}app/crds/a.yaml\n"
        f"wrote {own}/a.yaml\nwrote {own}/a.yaml\nwrote {own}/job.yaml\n\n"
    )
    assert files_below("out") == {
        "app/crds/a.yaml": CRD.encode(),
        "r/app/templates/a.yaml": (SECRET + SERVICE).encode(),
        "r/app/templates/job.yaml": JOB.encode(),
    }


def test_debug_prints_invalid_output(command):
    write_chart("app", {"templates/a.yaml": "a: b: c"})
    status, output, errors = command("helm", "template", "app", "--debug")
    assert (status, output) == (1, "---\n# Source: app/templates/a.yaml\na: b: c\n")
    assert errors.startswith("Error: app/templates/a.yaml:1: ")


@pytest.mark.parametrize(
    "template", ['{{ fail (print "give " "a host") }}', '{{ required "give a host" .Values.host }}']
)
def test_an_error_holds_the_charts_own_words(refusal, template):
    write_chart("app", {"templates/a.yaml": template})
    assert "give a host" in refusal("template", "app")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("template app -s templates/no.yaml", "could not find template templates/no.yaml in chart"),
        ("template r app -g", "cannot set --generate-name and also specify a name"),
        ("template a b c", "takes [NAME] CHART"),
        ("template ./no", 'path "./no" not found'),
        ("template no/app", "repo no not found"),
        ("template app -f no.yaml", "no.yaml: No such file"),
        ("template app -f", "flag needs an argument: --values"),
        ("template app --sett a=1", "unknown flag: --sett"),
        ("template app --no-hooks=maybe", "takes true or false"),
        ("template app --dry-run=server", "uses no cluster"),
        ("template app --validate", "needs a cluster"),
        ("template app --post-renderer x", "needs a plugin"),
        ("template app --verify", "needs a keyring"),
        ("upgrade --install r app", "`helm upgrade` needs a cluster"),
        ("repo add ours oci://registry.test", "a registry is not added"),
        ("template app --set name", 'failed parsing --set data: key "name" has no value'),
        ("lint app", "`helm lint` is not in pykustomize"),
        ("repo index .", "`helm repo index` is not in pykustomize"),
    ],
)
def test_refusals(app, refusal, line, message):
    assert message in refusal(*line.split())


def test_version(helm):
    assert helm("version").startswith('version.BuildInfo{Version:"v4.2.0+pykustomize", GitCommit:')
    assert helm("version", "--short") == "v4.2.0+pykustomize\n"
    assert helm("version", "--template", "is {{ .Version }}") == "is v4.2.0+pykustomize"


@pytest.mark.parametrize("line", ["", "--help", "help repo add", "repo", "dep up -h"])
def test_help(helm, line):
    assert helm(*line.split()).startswith("usage: pykustomize helm")


@pytest.mark.parametrize("name", ["helm", "helm.exe"])
def test_the_program_is_helm_when_started_under_that_name(name):
    Path(name).write_text("from pykustomize.cli import main\nmain()\n")
    line = [sys.executable, name, "version", "--short"]
    assert subprocess.check_output(line, env=environment()) == b"v4.2.0+pykustomize\n"

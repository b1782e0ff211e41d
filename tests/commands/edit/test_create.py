import shlex

import pytest

from pykustomize import yaml
from pykustomize.errors import InputError
from tests.commands.edit.support import run_create

HEADER = "apiVersion: kustomize.config.k8s.io/v1beta1\nkind: Kustomization\n"


def test_without_options(file):
    assert run_create([]) == 0
    assert file.read_text() == HEADER


def test_every_field_is_written_as_kustomize_writes_it(file):
    options = "--resources 'base,*.yaml' --namespace no --nameprefix=1.10 --namesuffix -v2"
    run_create(shlex.split(f"{options} --labels b:1,a --annotations url:http://h"))
    assert file.read_text() == HEADER + (
        'resources:\n- base\n- a.yaml\n- b.yaml\nnamePrefix: "1.10"\nnameSuffix: -v2\n'
        'namespace: "no"\ncommonLabels:\n  a: ""\n  b: "1"\ncommonAnnotations:\n  url: http://h\n'
    )


@pytest.mark.parametrize(
    ("options", "resources"),
    [
        ("--autodetect", ".hidden.yaml a.yaml b.yaml"),
        ("--autodetect=true --resources b.yaml", "b.yaml .hidden.yaml a.yaml"),
        ("--autodetect --recursive", ".hidden.yaml a.yaml b.yaml base/c.yaml overlay"),
    ],
)
def test_autodetect(file, options, resources):
    (file.parent / "overlay").mkdir()
    (file.parent / "overlay" / "Kustomization").touch()
    (file.parent / "values.yaml").write_text("replicas: 3\n")
    (file.parent / "logo.png").write_bytes(b"\x89PNG\0")
    run_create(options.split())
    assert yaml.read(file.read_text(), yaml.CONFIG)["resources"] == resources.split()


def test_an_existing_kustomization_is_left_alone(file):
    file.with_suffix(".yml").touch()
    with pytest.raises(InputError, match=r"kustomization.yml: already exists"):
        run_create([])
    assert not file.exists()


@pytest.mark.parametrize("options", ["--resources absent", "--labels :a", "--namespace", "folder"])
def test_a_failure_leaves_no_file(file, options):
    with pytest.raises(InputError):
        run_create(options.split())
    assert not file.exists()


def test_the_help_has_an_example(capsys):
    assert run_create(["--help"]) == 0
    assert "example:\n  pykustomize create --" in capsys.readouterr().out

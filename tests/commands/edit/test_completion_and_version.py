import json
import shutil
import subprocess
import sys

import pytest

from pykustomize import __version__, cli, yaml

ASK_THE_SHELL = {
    "bash": "source ./script; COMP_WORDS=({line}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))\n"
    '_shtab_pykustomize; printf "%s\\n" "${{COMPREPLY[@]}}"',
    "fish": "source ./script; complete --do-complete '{line}'",
}


@pytest.fixture
def ask(file, capsys):
    """Run a shell, in a folder where its completion is in `script`."""

    def run(shell, commands):
        if sys.platform == "win32" or not shutil.which(shell):
            pytest.skip(f"needs {shell}")
        assert cli.run(["completion", shell]) == 0
        file.with_name("script").write_text(capsys.readouterr().out)
        return subprocess.check_output([shell, "-c", commands], text=True)

    return run


@pytest.mark.parametrize("shell", ASK_THE_SHELL)
@pytest.mark.parametrize(
    ("typed", "completed"),
    [
        ("bui", "build"),
        ("build --enable-h", "--enable-helm"),
        ("build --helm-namespace-policy up", "upstream"),
        ("build --enable-helm ba", "base"),
        ("edit add sec", "secret"),
        ("edit add secret --from-l", "--from-literal"),
        ("edit add resource a.", "a.yaml"),
    ],
)
def test_the_shell_completes(ask, shell, typed, completed):
    answer = ask(shell, ASK_THE_SHELL[shell].format(line=f"pykustomize {typed}"))
    assert [line.split("\t")[0].rstrip("/") for line in answer.splitlines()] == [completed]


def test_zsh_can_source_its_script(ask):
    commands = "autoload compinit; compinit -uD; source ./script && print $_comps[pykustomize]"
    assert ask("zsh", commands) == "_shtab_pykustomize\n"


def test_the_version_has_kustomizes_fields(capsys):
    assert cli.run(["version", "-o", "json"]) == 0
    fields = json.loads(capsys.readouterr().out)
    assert list(fields)[:6] == ["version", "gitCommit", "buildDate", "goOs", "goArch", "goVersion"]
    assert (fields["version"], fields["pykustomizeVersion"]) == ("v5.8.1", __version__)
    assert cli.run(["version", "--output=yaml"]) == 0
    assert yaml.read(capsys.readouterr().out, yaml.CONFIG) == fields

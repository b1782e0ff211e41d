import os

import pytest

from pykustomize.errors import DownloadError, InputError
from pykustomize.sources.functions import run_function
from pykustomize.sources.programs import run_program
from tests.platforms import IS_WINDOWS
from tests.sources.samples import write_files, write_script


def install(folder, name, line):
    if IS_WINDOWS:
        write_files(folder, {f"{name}.bat": f"@{line}\r\n"})
    else:
        write_script(folder, name, line)


@pytest.mark.parametrize("entry", ["", ".", "bin"])
@pytest.mark.parametrize("name", ["git", "docker-credential-test"])
def test_a_program_in_the_working_folder_never_runs(empty_folder, home, monkeypatch, name, entry):
    install(empty_folder / entry, name, "echo planted")
    monkeypatch.setenv("PATH", f"{entry}{os.pathsep}{home}")
    with pytest.raises(DownloadError, match="is not on PATH"):
        run_program([name], 20)
    with pytest.raises(InputError, match="is not on PATH"):
        run_function(name, [], str(empty_folder), {}, b"")
    install(home, name, "echo installed")
    assert run_program([name], 20).stdout.strip() == "installed"


@pytest.mark.skipif(not IS_WINDOWS, reason="only Windows has batch files")
def test_a_batch_file_gets_no_argument_that_cmd_would_run(home, monkeypatch):
    install(home, "git", "echo installed")
    monkeypatch.setenv("PATH", str(home))
    with pytest.raises(DownloadError, match="is a batch file"):
        run_program(["git", "fetch", "main&echo"], 20)

"""Text from charts and files commands neither a terminal nor a CI runner."""

import json
import re

import pytest

from tests.support import chart, write

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.mark.parametrize(
    "text",
    [
        "a\n::error::planted",
        "a\n \t::error::planted",
        "a\r::error::planted",
        "a\n\ufe0f::error::planted",
        "a ##[error]planted",
        "a ##vso[task.complete]planted",
        "\x1b[2Jplanted\x9b2J",
    ],
)
@pytest.mark.parametrize("arguments", [["check", "--format", "github"], ["build"]])
def test_what_a_chart_fails_with(command, text, arguments):
    files = chart(f"{{{{ fail {json.dumps(text)} }}}}")
    write(files | {"kustomization.yaml": "helmCharts: [{name: app}]"})
    status, output, errors = command(*arguments, "--enable-helm")
    assert status and "planted" in errors
    assert (output + errors).replace("\n", "").expandtabs().isprintable()
    assert not re.search(r"(?m)^[\s\ufe0f]*::|##(vso)?\[", errors)
    assert all(line.startswith("::error file=") for line in output.splitlines())

"""How `diff` shows a secret that changed. tests/history/test_secrets.py has what is secret."""

import pykustomize
from pykustomize.history.masking import MASK
from tests.commands.diff.support import charted, compare, fields
from tests.history.test_secrets import COPIES, INTO_SECRET, template
from tests.support import write


def test_a_long_text_shows_its_other_lines_and_which_hidden_one_changed():
    lines = "|\n    a={{ .Values.open }}\n    b={{ .Values.word | b32enc }}\n    token=same"
    text = template(INTO_SECRET[0], lines)
    old, new = (charted(text, values=f"word: hunter{n}\nopen: {n}") for n in (1, 2))
    assert fields(compare(old, new))["data.copy"] == (
        "a=1\nb=(hidden)\ntoken=(hidden)\n",
        "a=2\nb=(hidden, changed)\ntoken=(hidden)\n",
    )


def test_a_secret_is_followed_from_a_values_file_that_only_the_base_has(repository):
    def tree(file):
        entry = f"helmCharts: [{{name: app, releaseName: r, valuesFile: {file}}}]"
        return charted(template(INTO_SECRET[0], COPIES[4]), entry) | {file: f"word: in-{file}"}

    repository.commit(tree("a.yaml"))
    repository.git("rm", "a.yaml")
    write(tree("b.yaml"))
    assert fields(pykustomize.diff(base="HEAD", enable_helm=True))["data.copy"] == (MASK, MASK)

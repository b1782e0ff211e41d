"""However a tree is broken, no message shows a secret. FUZZ_ROUNDS sets the number of rounds."""

import base64
import os
import re
from random import Random

import pytest

import pykustomize
from tests.kustomize.test_mutants import ODD_VALUES
from tests.support import TESTDATA

TREE = TESTDATA / "secrets"
SECRET = "tr0ub4dor"
# Half of the word is enough, since a typo may fall inside it.
LEAK = re.compile(
    "|".join(
        half
        for word in (SECRET, base64.b64encode(SECRET.encode()).decode())
        for half in (word[:5], word[-5:])
    )
)
FILES = {
    path: path.read_text(encoding="utf-8")
    for path in sorted(TREE.rglob("*"))
    if path.suffix in (".yaml", ".env") and LEAK.search(path.read_text(encoding="utf-8"))
}
SEEDS = range(int(os.environ.get("FUZZ_ROUNDS", "3")))

# Fields that people take for one another.
CONFUSED = {
    "literals": ["files", "envs"],
    "patch": ["path"],
    "generators": ["resources", "components", "transformers", "crds", "patchesStrategicMerge"],
    "valuesInline": ["valuesFile", "additionalValuesFiles"],
    "stringData": ["data", "metadata", "spec", "items"],
    "data": ["stringData", "kind"],
}


def mistype(line, random):
    at = random.choice([match.start() for match in re.finditer(r"\W|\b", line)])
    typed = random.choice(["", "", *" \n\t\xa0:=-,#'\"\\{}[]&*!|>%@", ": ", "{{", "}}"])
    return line[:at] + typed + line[at + random.randrange(2) :]


def indent(line, random):
    return random.choice([" " + line, "  " + line, line.removeprefix("  "), line.lstrip(" ")])


def misplace(line, random):
    return re.sub(r"\w+(?=:)", lambda key: random.choice(CONFUSED.get(key[0], [key[0]])), line)


def change_value(line, random):
    value = random.choice([*ODD_VALUES, "|", ">-"])
    return re.sub(r"(?<=: ).*|(?<=:)$", lambda _: " " + value, line, count=1)


def wrap_secret(line, random):
    forms = ["[%s]", "{%s}", "{a: %s}", "*%s", "!%s", "%s: a", "'%s", "{{ %s }}", "{{ .a.%s }}"]
    return line.replace(SECRET, random.choice(forms) % SECRET)


def drop_repeat_or_join(line, random):
    return random.choice(["", line + line, line.rstrip("\n")])


def broken_file(random):
    [path] = random.choices(list(FILES), [len(text) for text in FILES.values()])
    lines = FILES[path].splitlines(keepends=True)
    mistakes = [mistype, mistype, indent, misplace, change_value, wrap_secret, drop_repeat_or_join]
    for mistake in random.choices(mistakes, k=random.choice([1, 1, 2])):
        rows = random.sample(range(len(lines)), len(lines))
        for row in (row for row in rows if lines[row].strip()):
            before, lines[row] = lines[row], mistake(lines[row], random)
            if lines[row] != before:
                break
    return {path: "".join(lines)}


def messages(files):
    options = {"files": files, "enable_helm": True, "offline": True}
    try:
        result = pykustomize.build(TREE, **options)
        result.to_yaml()
        findings = pykustomize.check(TREE, **options)
    except pykustomize.BuildError as error:
        return [f"Error: {error}", *getattr(error, "__notes__", [])]
    return [*result.warnings, *map(repr, findings)]


def test_the_whole_tree_builds_with_its_secrets():
    assert pykustomize.build(TREE, enable_helm=True).to_yaml().count(SECRET) > 10


@pytest.mark.parametrize("seed", SEEDS)
def test_no_message_about_a_broken_tree_shows_a_secret(seed):
    random = Random(seed)
    said = [message for _ in range(100) for message in messages(broken_file(random))]
    assert [message for message in said if LEAK.search(message)] == []
    assert sum(message.startswith("Error") for message in said) > 30

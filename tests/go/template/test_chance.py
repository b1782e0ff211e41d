"""A render's caller can answer for the functions that are random or read the clock."""

import pytest

from tests.go.template.support import render


class Memory:
    """Gives one answer for each function and arguments, and lists the calls."""

    def __init__(self):
        self.answers = {}
        self.calls = []

    def __call__(self, template, function, arguments, draw, definition):
        self.calls.append((template, function, arguments, definition))
        if (function, arguments) not in self.answers:
            self.answers[function, arguments] = draw()
        return self.answers[function, arguments]


@pytest.mark.parametrize(
    "action",
    [
        "randAlpha 20",
        "randAlphaNum 20",
        "randAscii 20",
        "randNumeric 20",
        "randBytes 20",
        "randInt 0 1000000000000",
        'shuffle "abcdefghijklmnopqrstuvwxyz"',
        "uuidv4",
        "now",
        'date "05.000000000" nil',
        'dateInZone "05.000000000" "x" "UTC"',
        'bcrypt "x"',
        'htpasswd "x" "y"',
        'encryptAES "x" "y"',
        'genPrivateKey "ed25519"',
        'genSignedCert "a" (list "10.0.0.1") nil 1 (genCA "ca" 1)',
    ],
)
def test_remembered_answers_make_two_renders_alike(action):
    source, memory = f"{{{{ {action} }}}}", Memory()
    assert render(source, chance=memory) == render(source, chance=memory) != render(source)


@pytest.mark.parametrize("action", ["ago 5", "htmlDate nil", "durationRound now"])
def test_every_reading_of_the_clock_is_called_now(action):
    memory = Memory()
    render(f"{{{{ {action} }}}}", chance=memory)
    assert set(memory.calls) == {("main", "now", (), "main")}


def test_a_call_comes_with_the_outermost_and_the_innermost_template():
    memory = Memory()
    source = '{{ define "key" }}{{ tpl "{{ randAlpha 3 }}" . }}{{ end }}{{ include "key" . }}'
    render(source + '{{ date "2006" 5 }}', chance=memory)
    assert memory.calls == [("main", "randAlpha", (3,), "key")]

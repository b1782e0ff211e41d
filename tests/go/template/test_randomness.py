import base64
import string
import uuid

import pytest

from pykustomize.errors import ChartError, LimitError
from tests.go.template.support import render


@pytest.mark.parametrize(
    ("function", "alphabet"),
    [
        ("randAlpha", string.ascii_letters),
        ("randNumeric", string.digits),
        ("randAlphaNum", string.ascii_letters + string.digits),
        ("randAscii", string.ascii_letters + string.digits + string.punctuation + " "),
    ],
)
def test_random_text_uses_its_whole_alphabet(function, alphabet):
    text = render("{{ " + function + " 20000 }}")
    assert (len(text), set(text)) == (20000, set(alphabet))
    assert render("{{ " + function + " -1 }}") == ""


def test_random_integers_leave_out_the_end():
    assert set(render("{{ range until 500 }}{{ randInt -1 2 }} {{ end }}").split()) == {
        "-1",
        "0",
        "1",
    }


def test_bytes_identifiers_and_shuffles():
    assert len(base64.b64decode(render("{{ randBytes 10 }}"))) == 10
    first, second = map(uuid.UUID, render("{{ uuidv4 }} {{ uuidv4 }}").split())
    assert first != second
    assert first.version == 4
    text = string.ascii_letters + "é"
    shuffled = render("{{ shuffle . }}", text)
    assert shuffled != text
    assert sorted(shuffled) == sorted(text)


@pytest.mark.parametrize(
    ("action", "error"),
    [
        ("randInt 1 1", ChartError),
        ("randBytes -1", ChartError),
        ("randAlpha 9999999999", LimitError),
        ("randBytes 9999999999", LimitError),
    ],
)
def test_impossible_requests(action, error):
    with pytest.raises(error):
        render("{{ " + action + " }}")

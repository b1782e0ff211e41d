"""What templates may cost."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pykustomize import limits
from pykustomize.errors import LimitError
from tests.go.template.support import render, template_set

ITSELF = '{{ $m := dict }}{{ $_ := set $m "a" $m }}{{ $n := dict }}{{ $_ := set $n "a" $n }}'
CALLS = [
    '{{ include "down" (sub . 1) }}',
    '{{ template "down" (sub . 1) }}',
    '{{ range 1 }}{{ or 0 (sub $ 1 | include "down" | trim) }}{{ end }}',
    '{{ tpl `{{ include "down" . }}` (sub . 1) }}',
]


def descend(call, depth):
    source = f'{{{{ define "down" }}}}{{{{ if . }}}}x{call}{{{{ end }}}}{{{{ end }}}}'
    return render(source + '{{ include "down" . }}', depth)


@pytest.fixture
def few_steps(monkeypatch):
    monkeypatch.setattr(limits, "TEMPLATE_STEPS", 20_000)


@pytest.mark.parametrize("call", CALLS)
def test_templates_nest_as_deep_as_in_helm(call):
    usual = sys.getrecursionlimit()
    assert descend(call, 1000) == "x" * 1000
    with pytest.raises(LimitError, match="nested deeper than the limit of 1,000"):
        descend(call, 1001)
    assert sys.getrecursionlimit() == usual


def test_templates_that_take_turns_meet_the_limit_for_all_names():
    ring = "".join(
        f'{{{{ define "{n}" }}}}{{{{ include "{(n + 1) % 5}" . }}}}{{{{ end }}}}' for n in range(5)
    )
    with pytest.raises(LimitError, match="nested deeper than the limit of 4,000"):
        render(ring + '{{ include "0" . }}')


def test_templates_nest_deep_in_many_threads_with_small_stacks():
    usual = sys.getrecursionlimit()
    usual_size = threading.stack_size(128 * 1024)
    try:
        with ThreadPoolExecutor(8) as pool:
            failure = pool.submit(descend, "{{ div 1 (sub . 1) }}" + CALLS[0], 1000)
            results = list(pool.map(lambda call: descend(call, 1000), CALLS * 2))
    finally:
        threading.stack_size(usual_size)
    assert "divide by zero" in str(failure.exception())
    assert set(results) == {"x" * 1000}
    assert sys.getrecursionlimit() == usual


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("{{ until 2000000000 }}", "2,000,000 items"),
        ("{{ untilStep 0 -9223372036854775807 -1 }}", "2,000,000 items"),
        ("{{ seq 2000000000 }}", "2,000,000 items"),
        ('{{ repeat 3000000 "a" | splitList "" }}', "2,000,000 items"),
        ('{{ repeat 2000000000 "a" }}', "67,108,864 characters"),
        ('{{ nindent 2000000000 "a" }}', "67,108,864 characters"),
        ('{{ repeat 10000 "\\n" | indent 10000 }}', "67,108,864 characters"),
        ('{{ $s := repeat 10000 "a" }}{{ replace "" $s $s }}', "67,108,864 characters"),
        ('{{ join (repeat 10000 "a") (until 10000) }}', "67,108,864 characters"),
        ('{{ $s := repeat 10000 "a" }}{{ range 10000 }}{{ $s }}{{ end }}', "67,108,864 characters"),
        ("{{ if 1 }}" * 101 + "{{ end }}" * 101, "blocks are nested deeper"),
        ("{{" + "(" * 101 + "1" + ")" * 101 + "}}", "parentheses are nested deeper"),
        ('{{ tpl (print "{{" (repeat 6000000 " ") "}}") . }}', "an action is longer"),
        ('{{ tpl (repeat 2000000 "{{1}}") . }}', "10,000,000 steps"),
        ('{{ $s := "{{ tpl . . }}" }}{{ tpl $s $s }}', "nested deeper than the limit of 1,000"),
    ],
    ids=lambda value: value[:40],
)
def test_huge_results_are_refused(source, limit):
    with pytest.raises(LimitError, match=limit) as caught:
        render(source)
    assert caught.value.file == "main.yaml"


def test_the_rendered_size_counts_all_the_files(monkeypatch):
    monkeypatch.setattr(limits, "RENDERED_CHARACTERS", 10)
    templates = template_set()
    templates.parse("main", "123456")
    templates.execute("main", None)
    with pytest.raises(LimitError, match="limit of 10 characters"):
        templates.execute("main", None)


@pytest.mark.parametrize(
    "action",
    ["$m", 'printf "%d" $m', "toJson $m", "deepCopy $m", "deepEqual $m $n", "merge $m $n"],
)
def test_a_map_that_contains_itself_cannot_be_walked(action):
    with pytest.raises(LimitError, match="contains itself"):
        render(f"{ITSELF}{{{{ {action} }}}}")


def test_a_map_that_contains_itself_can_be_read():
    assert render(ITSELF + "{{ len $m.a.a.a }}") == "1"


@pytest.mark.usefixtures("few_steps")
@pytest.mark.parametrize(
    "source",
    [
        "{{ range 9223372036854775807 }}{{ end }}",
        "{{ range 100 }}" + "a{{/**/}}" * 500 + "{{ end }}",
        '{{ printf "%999999d" (until 100) }}',
        "{{ $l := list }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}{{ $l }}",
        "{{ $l := list }}{{ range 60 }}{{ $l = list $l $l }}{{ end }}{{ toJson $l }}",
        '{{ $s := repeat 100000 "a" }}{{ range 100 }}{{ contains "b" $s }}{{ end }}',
        '{{ $l := list (repeat 100000 "a") }}{{ range 100 }}{{ $_ := sortAlpha $l }}{{ end }}',
        '{{ define "a" }}{{ range . }}{{ template "a" . }}{{ end }}{{ end }}{{ template "a" 99 }}',
        '{{ range 500 }}{{ tpl (printf "{{ %d }}" .) . }}{{ end }}',
    ],
    ids=lambda source: source[:60],
)
def test_endless_work_is_refused(source):
    with pytest.raises(LimitError, match="limit of 20,000 steps"):
        render(source)


@pytest.mark.usefixtures("few_steps")
def test_a_file_prints_in_few_steps():
    data = bytes(range(256)) * 100
    assert render("{{ . }}", data) == f"[{' '.join(map(str, data))}]"
    assert render("{{ . }}", b"") == "[]"

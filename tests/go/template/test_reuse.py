"""A loaded chart keeps what was parsed. No render can tell, and none leaves garbage behind."""

import gc
import json
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from pykustomize import helm, limits
from pykustomize.errors import ChartError, LimitError
from pykustomize.go.template import Int64, templates
from pykustomize.go.template.recursion import HEADROOM
from tests.helm.support import bodies, chart, in_memory, no_network

FILES = {
    "templates/_h": '{{ define "twice" }}{{ $n := . }}{{ $n := mul $n 2 }}{{ $n }}{{ end }}',
    "templates/a.yaml": """\
twice: {{ include "twice" .Values.n }}
text: {{ tpl .Values.text . }}
digits: {{ regexMatch "^[0-9]+$" (toString .Values.n) }}
seen: {{ .Values.db.seen | default 0 }}{{ $_ := set .Values.db "seen" 1 }}
{{- $_ := set .Values "n" 0 }}
""",
    "values.schema.json": json.dumps(
        {"properties": {"n": {"type": "integer"}, "text": {"pattern": "^[^x]+$"}}}
    ),
}


def load():
    values = {"n": 1, "text": "{{ .Values.n }}"}
    return in_memory(chart(files=FILES, values=values, subcharts=[chart("db")]))


def render(loaded, **values):
    [body] = bodies(helm.render(loaded, [values], helm.ReleaseOptions(), no_network, print))
    return body


def test_threads_share_a_chart():
    loaded = load()
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda n: render(loaded, n=n), range(200)))
    assert results == [{"twice": 2 * n, "text": n, "digits": True, "seen": 0} for n in range(200)]


def test_a_kept_schema_still_judges_each_render():
    loaded = load()
    assert render(loaded, n=Int64(4))["twice"] == 8
    with pytest.raises(ChartError, match="text: must match"):
        render(loaded, text="x")


@pytest.mark.parametrize("limit", ["TEMPLATE_STEPS", "SCHEMA_PATTERN_STEPS"])
def test_a_limit_does_not_depend_on_what_was_kept(limit, monkeypatch):
    used = load()
    render(used)

    def fits(loaded, steps):
        monkeypatch.setattr(limits, limit, steps)
        try:
            return bool(render(loaded))
        except LimitError:
            return False

    least = next(steps for steps in range(5000) if fits(used, steps))
    assert least > 100
    assert [fits(load(), least - 1), fits(load(), least)] == [False, True]


def test_the_kept_texts_of_tpl_are_bounded(monkeypatch):
    monkeypatch.setattr(templates, "_KEPT_CHARACTERS", 1000)
    loaded = load()
    for n in range(50):
        assert render(loaded, text=f"{{{{ {n} }}}}")["text"] == n
    [strings] = [each for each in loaded.compiled.values() if type(each) is templates.ParsedStrings]
    assert strings.get("{{ 49 }}")
    assert not strings.get("{{ 0 }}")


def test_a_render_leaves_no_cycles():
    loaded = load()
    render(loaded)
    gc.collect()
    gc.disable()
    try:
        render(loaded)
        assert gc.collect() == 0
    finally:
        gc.enable()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork")
@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_while_another_thread_has_headroom_can_render():
    usual, holding, forked = sys.getrecursionlimit(), threading.Event(), threading.Event()

    def hold():
        HEADROOM.acquire()
        with HEADROOM._lock:
            holding.set()
            forked.wait()
        HEADROOM.release()

    thread = threading.Thread(target=hold)
    thread.start()
    holding.wait()
    child = os.fork()
    if not child:
        is_sound = False
        try:
            is_sound = not HEADROOM._lock.locked() and render(load())
        finally:
            os._exit(0 if is_sound and sys.getrecursionlimit() == usual else 1)
    forked.set()
    thread.join()
    assert os.waitpid(child, 0)[1] == 0

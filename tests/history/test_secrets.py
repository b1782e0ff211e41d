"""What `diff` and `explain` hide, and what they must go on showing."""

import base64
import hashlib
import json
import random
import string
from urllib.parse import quote_plus

import pytest
from ruamel.yaml import YAML

import pykustomize
from pykustomize.history.masking import MASK, covered
from pykustomize.history.secrets.spots import Spot, spans_in
from tests.commands.diff.support import below, charted, compare, config, fields, plain
from tests.gitops.support import OWN_SOURCE, kustomization
from tests.support import chart, obj, write

KEY = "-----BEGIN EC PRIVATE KEY-----\n" + "bm90IGEga2V5" * 5 + "\n-----END EC PRIVATE KEY-----"
OWN_URL = "https://example.com/own"
CERTIFICATE = KEY.replace("EC PRIVATE KEY", "CERTIFICATE")


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def shown(text):
    return covered(text, spans_in(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"{CERTIFICATE}\n{KEY}\nmore", f"{CERTIFICATE}\n#\n#\n#\nmore"),
        (KEY, "#"),
        (KEY[:50], "#"),
        (KEY.replace("\n", "\\n"), "#"),
        (f"key: {encoded(KEY)}\nb: 1", "key: #\nb: 1"),
        (f"x{encoded(CERTIFICATE + KEY)}", "#"),
        (encoded(f"client-key-data: {encoded(KEY)}"), "#"),
        (base64.encodebytes((KEY + " " * 25).encode()).decode(), "#"),
        ("see https://u:p@h/a@b, db://:p/w@x@h", "see https://#@h/a@b, db://#@h"),
        ("https://t0ken@github.com/a", "https://#@github.com/a"),
        ("u:p@tcp(h:3306)/db", "#@tcp(h:3306)/db"),
        ("https://h/?a=1&api_key=x&b=2", "https://h/?a=1&api_key=#&b=2"),
        ("run --password x --db-token=y --port 1", "run --password # --db-token=# --port 1"),
        ("A=1\r\nexport DB_PASS=a b\r\n", "A=1\r\nexport DB_PASS=#\r\n"),
        ("Server=h;Password=x", "Server=h;Password=#"),
        ("[db]\npassword = 'x'\nrequirepass y\n", "[db]\npassword = '#'\nrequirepass #\n"),
        ('{"a":"b","clientSecret":"x\\"y"}', '{"a":"b","clientSecret":"#"}'),
        ("<a>b</a><password>x</password>", "<a>b</a><password>#</password>"),
        ("curl -H 'Authorization: Bearer x' h", "curl -H 'Authorization: Bearer #' h"),
        ("a: 1\ntoken: >\n  x\n  y\nb: 2\n", "a: 1\ntoken: >\n  #\n  #\nb: 2\n"),
        ("- value: x\n  name: API_KEY\n", "- value: #\n  name: API_KEY\n"),
        ("kind: Secret\ndata:\n  a: eA==\ntype: t\n", "kind: Secret\ndata:\n  a: #\ntype: t\n"),
        ("kind: Secret\ndata:\n{{ if .a }}\n  a: x\nb: c", "kind: Secret\ndata:\n#\n  #\nb: c"),
        ('kind: Secret\nstringData: {a: "\\x41"}', "#"),
    ],
)
def test_only_the_secret_part_of_a_text_is_hidden(text, expected):
    assert shown(text) == expected.replace("#", MASK)


@pytest.mark.parametrize(
    "text",
    [
        encoded(CERTIFICATE),
        "ssh://git@github.com/a and oci://h:5000/a@sha256:0 and https://h:8443/@me",
        "db://app:$(PASSWORD)@h db://${USER}:${PASSWORD}@h",
        "password: ${WORD}\ntoken: ''\nusePassword: true\nexistingSecret: db\n",
        "--password-file=/etc/word --token=$TOKEN --tls-private-key=/etc/tls/tls.key",
        "proxy_pass http://backend;\nmax_tokens: 300\n",
        'PASSWORD={{ index . "word" }}\nTOKEN=$(cat /run/token)',
    ],
)
def test_a_text_with_no_secret_is_shown(text):
    assert shown(text) == text


SECRET_NAMES = """password PGPASSWORD db.pass adminPassword2 apiKey APIKey AWS_SECRET_ACCESS_KEY
    secretKey SECRET_KEY_BASE clientSecret GITHUB_TOKEN TOKEN_GITHUB encryption.key password.value
    tokens.ci secrets.db privateKey fernetKey"""
PUBLIC_NAMES = """existingSecret secretName passwordKey existingSecretKey passwordSecretKey key
    tlsSecret imagePullSecrets topologyKey publicKey secretKeyRef.key secretKeys.adminKey tokenUrl
    passwordFile AWS_ACCESS_KEY_ID passthrough keycloak credentials.username secrets.name"""


@pytest.mark.parametrize("name", [*SECRET_NAMES.split(), *PUBLIC_NAMES.split()])
def test_a_name_tells_whether_its_value_is_secret(name):
    tree = "word"
    for key in reversed(name.split(".")):
        tree = {key: tree}
    expected = ["word"] if name in SECRET_NAMES.split() else []
    assert list(Spot(tree).secret_parts()) == expected
    assert list(Spot([{"name": name, "value": "word"}]).secret_parts()) == expected


# Ways for a value to reach a Secret, and then another object.
INTO_SECRET = [
    "{{ .Values.word | b64enc }}",
    '{{ printf "db://u:%s@h" .Values.word | b64enc }}',
    "{{ .Values.word | sha256sum | b64enc }}",
    '{{ dict "a" .Values.word | toJson | b64enc }}',
    '{{ tpl "{{ .Values.word }}" . | b64enc }}',
    "{{ range $word, $_ := dict .Values.word 1 }}{{ b64enc $word }}{{ end }}",
    '{{ (printf "{a: %q, b: %q}" .Values.word .Values.open | fromYaml).a | b64enc }}',
]
COPIES = [
    "{{ .Values.word | quote }}",
    "{{ .Values.word | urlquery }}",
    '{{ dict "w" .Values.word | toJson | quote }}',
    '{{ printf "u:%s" .Values.word | b64enc }}',
    "{{ .Values.word | b32enc | lower }}",
    "{{ .Values.word | sha256sum }}",
    "{{ .Values.word | upper | trunc 9 }}",
    "|\n    open: 1\n    {{- .Values.word | nindent 6 }}",
    "{{ range $word, $_ := dict .Values.word 1 }}{{ sha1sum $word }}{{ end }}",
    '{{ (printf "{a: %q, b: 1}" .Values.word | fromYaml).a | b32enc }}',
]


def template(into_secret, copy):
    secret = obj("Secret", "s", rest=f"data:\n  k: {into_secret}")
    return secret + config("out", copy=copy, open="{{ .Values.open }}")


def release(values):
    spec = {"chart": {"spec": {"chart": "charts/app", "sourceRef": OWN_SOURCE}}, **values}
    rest = "spec: " + json.dumps(spec)
    return obj("HelmRelease", "r", "flux-system", api="helm.toolkit.fluxcd.io/v2", rest=rest)


def application(**helm):
    source = {"repoURL": OWN_URL, "path": "charts/app", "helm": helm}
    spec = {"source": source, "destination": {"name": "in-cluster", "namespace": "a"}}
    return obj("Application", "r", api="argoproj.io/v1alpha1", rest=f"spec: {json.dumps(spec)}")


def planted(word, chance):
    """Yield trees that hold a word as a secret, each with whether to follow it."""
    text = template(chance.choice(INTO_SECRET), chance.choice(COPIES))
    yield charted(text, values=json.dumps({"word": word, "open": "visible"})), False
    named = config("out", copy=chance.choice(COPIES).replace("word", "token"))
    yield charted(named, values=json.dumps({"token": word})), False
    app = chart(text, values="open: visible")
    yield app | plain(release({"values": {"word": word}})), True
    from_map = release({"valuesFrom": [{"kind": "ConfigMap", "name": "v"}]})
    data = json.dumps({"values.yaml": f"open: visible\nword: {word}\n"})
    yield app | plain(from_map + obj("ConfigMap", "v", "flux-system", rest=f"data: {data}")), True
    operation = [{"op": "add", "path": "/spec/values/word", "value": word}]
    parent = kustomization(
        "apps", patches=[{"target": {"kind": "HelmRelease"}, "patch": json.dumps(operation)}]
    )
    yield app | plain(parent) | {"apps/r.yaml": release({"values": {}})}, True
    for key, follow in (("word", True), ("adminPassword", False)):
        forms = [
            {"values": f"open: visible\n{key}: {word}\n"},
            {"valuesObject": {key: word}},
            {"parameters": [{"name": key, "value": word}]},
        ]
        yield app | plain(application(**chance.choice(forms))), follow
    patches = [
        {"patch": f"kind: Secret\nmetadata: {{name: s}}\ndata:\n  k: {encoded(word)}\n"},
        {"target": {"kind": "Secret"}, "patch": f"kind: any\ndata: {{k: {encoded(word)}}}"},
        {"target": {"kind": "Secret"}, "patch": f"- {{op: add, path: /data/k, value: {word}}}"},
        {
            "target": {"name": "s"},
            "patch": f"- op: add\n  path: /stringData\n  value: {{k: {word}}}",
        },
    ]
    yield plain(kustomization("apps", patches=[chance.choice(patches)])), False
    containers = [
        {"env": [{"name": "API_TOKEN", "value": word}]},
        {"args": ["--password", word]},
        {"args": [f"--client-secret={word}"]},
        {"command": ["sh", "-c", f"git clone https://ci:{word}@h/r"]},
        {"image": f"https://ci:{word}@h/r"},
        {"env": [{"name": f"https://ci:{word}@h/r"}]},
    ]
    spec = json.dumps({"containers": [{"name": "c"} | chance.choice(containers)]})
    yield plain(obj("Pod", "p", rest=f"spec: {spec}")), False
    copy = chance.choice([quote_plus(word), json.dumps({"w": word}), encoded(f"u:{word}")])
    secret = obj("Secret", "s", rest=f"stringData: {{k: {word}}}")
    yield plain(secret + config(copy=json.dumps(copy), **{quote_plus(word): "as a key"})), False
    key = f'K="{KEY.replace("bm90IGEga2V5" * 5, word[:8] * 8 + chr(10) + word[:8] + "==")}"\n'
    generator = chance.choice(["secretGenerator", "configMapGenerator"])
    yield {"kustomization.yaml": f"{generator}: [{{name: s, envs: [e]}}]", "e": key}, False


def traces_of(word):
    """Return a telling piece of each encoding of a word."""
    data = word.encode()
    digests = (hashlib.sha1(data).hexdigest(), hashlib.sha256(data).hexdigest())
    forms = [word, base64.b32encode(data).decode(), *digests]
    forms += (encoded(start + word)[4:] for start in ("", "u:", "u"))
    return [each[:8].lower() for each in forms]


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_secret_is_in_no_output(command, empty_folder, monkeypatch, seed):
    chance = random.Random(seed)
    words = ["Zq7" + "".join(chance.choices(string.ascii_letters, k=7)) + "&/1" for _ in "ab"]
    traces = [trace for word in words for trace in traces_of(word)]
    sides = (planted(word, random.Random(seed)) for word in words)
    for number, ((old, follow), (new, _)) in enumerate(zip(*sides, strict=True)):
        write(below(f"{number}/old", old) | below(f"{number}/new", new))
        if follow:  # The paths of followed objects start at the top.
            write(below(str(number), {name: text for name, text in new.items() if "/" in name}))
        write(below(f"{number}/none", plain(obj("Service", "a"))))
        monkeypatch.chdir(empty_folder / str(number))
        flags = ["--enable-helm", *(["--follow", f"--source={OWN_URL}=."] if follow else [])]
        said = ""
        for folders in (("old", "new"), chance.choice([("none", "new"), ("old", "none")])):
            form = chance.choice(["text", "markdown", "json", "patch"])
            status, *printed = command("diff", *folders, *flags, "--format", form)
            assert status == 1, printed
            said += "".join(printed)
        revealed = command("diff", "old", "new", *flags, "--show-secrets")[1]
        assert any(trace in revealed.lower() for trace in traces)
        for each in YAML().load_all(command("build", *flags, "new")[1]):
            name = f"{each['kind']}/{each['metadata']['name']}"
            for question in ([], ["--format", "json"], ["data.nothing"]):
                said += "".join(command("explain", *flags, "new", name, *question)[1:])
        for name in ("app", "r"):
            said += "".join(command("explain", *flags, "new", "--values", name)[1:])
        said += "".join(command("check", *flags, "--all", "new")[1:])
        assert [trace for trace in traces if trace in said.lower()] == [], said
        monkeypatch.chdir(empty_folder)


@pytest.mark.parametrize("into_secret", INTO_SECRET)
def test_other_values_are_shown_beside_a_secret(into_secret):
    text = template(into_secret, "{{ .Values.word }}")
    old, new = (charted(text, values=f"word: hunter{n}\nopen: side-{n}") for n in (1, 2))
    changes = fields(compare(old, new))
    assert (changes["data.copy"], changes["data.open"]) == ((MASK, MASK), ("side-1", "side-2"))


def test_a_key_that_a_template_makes_of_a_secret_is_hidden():
    text = template(INTO_SECRET[0], "a") + config("keys", **{"{{ sha1sum .Values.word }}": "a"})
    old, new = (charted(text, values=f"word: hunter{n}\nopen: a") for n in (1, 2))
    assert {f"data.{MASK} 1", f"data.{MASK} 2"} <= fields(compare(old, new)).keys()


def test_a_name_and_a_port_that_go_into_a_secret_are_shown():
    text = template("{{ print .Values.open .Values.port | b64enc }}", "'{{ .Values.port }}'")
    text += obj("Service", "{{ .Values.open }}")
    old, new = (charted(text, values=f"open: db-{n}\nport: 543{n}") for n in (1, 2))
    changes = fields(compare(old, new))
    assert (changes["data.copy"], changes["data.open"]) == (("5431", "5432"), ("db-1", "db-2"))


def test_a_value_that_a_patch_replaced_is_hidden_in_its_release(empty_folder):
    patch = [{"op": "replace", "path": "/spec/values/word", "value": "hunter2"}]
    patches = [{"target": {"kind": "HelmRelease"}, "patch": json.dumps(patch)}]
    files = chart(template(INTO_SECRET[0], "a")) | {
        "apps/kustomization.yaml": json.dumps({"resources": ["r.yaml"], "patches": patches}),
        "apps/r.yaml": release({"values": {"word": "hunter1"}}),
    }
    (word,) = pykustomize.explain("apps", "HelmRelease/r", "spec.values", files=files, follow=True)
    assert [step.value for step in word.steps] == [MASK, MASK]


def test_a_copy_of_a_named_secret_is_hidden():
    replacement = """
replacements:
- source: {name: a, fieldPath: data.password}
  targets: [{select: {name: b}, fieldPaths: [data.copy]}]"""
    old, new = (plain(config("a", password=word) + config("b", copy="x")) for word in ("p", "q"))
    for tree in (old, new):
        tree["kustomization.yaml"] += replacement
    assert set(fields(compare(old, new)).values()) == {(MASK, MASK)}


def test_a_secret_is_hidden_with_its_copy_and_inside_another_object():
    annotations = {"kubectl.kubernetes.io/last-applied-configuration": "x", "a": "b"}
    secret = {"kind": "Secret", "metadata": {"annotations": annotations}, "data": {"k": "y"}}
    assert list(Spot({"items": [secret]}).secret_parts()) == ["x", "y"]

"""Change real objects at random, ask an API server and us, and rank the disagreements.

    python tools/compare_with_server.py --changes realistic --count 5000 --seed 1 FILE...

The files hold the objects to start from. The server is a throwaway one at 127.0.0.1:6443, whose
token is in $API_TOKEN and whose certificate is in the file $API_CA. Start it without the admission
plugins that depend on other objects: ServiceAccount, NamespaceLifecycle, Priority, RuntimeClass.
Every request is a dry run. What this finds belongs in the tables of tests/cluster/.
"""

import argparse
import copy
import json
import os
import random
import re
import ssl
import time
from collections import Counter, defaultdict
from functools import cache
from http.client import HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import quote

import api_mutations

from pykustomize import yaml
from pykustomize.base.trees import node_at
from pykustomize.cluster.builtin import is_built_in
from pykustomize.cluster.server import Cluster

CHANGES = {
    "realistic": api_mutations.realistic,
    "random": api_mutations.at_random,
    "added": api_mutations.added,
    "none": lambda chance, body, schema: (),
}
# Refusals that depend on the state or the settings of one cluster.
OF_THE_CLUSTER = re.compile(
    "already exists|already allocated|not in the valid range|failed to allocate|not configured"
    "|range of valid ports|failed to lookup namespace"
)
LARGEST_SEED = 30_000


class Server:
    def __init__(self, is_server_side: bool) -> None:
        trust = ssl.create_default_context(cafile=os.environ["API_CA"])
        self._connection = HTTPSConnection("127.0.0.1", 6443, context=trust)
        self._is_server_side = is_server_side
        self.version = "{major}.{minor}".format(**self._ask("GET", "/version"))

    def _ask(self, method: str, url: str, body: Any = None) -> Any:
        form = "apply-patch+yaml" if method == "PATCH" else "json"
        headers = {
            "Authorization": f"Bearer {os.environ['API_TOKEN']}",
            "Content-Type": f"application/{form}",
        }
        self._connection.request(method, url, body and json.dumps(body), headers)
        answer = self._connection.getresponse().read()
        return json.loads(answer) if answer.startswith(b"{") else {}

    @cache  # noqa: B019
    def kinds(self, api_version: str) -> dict[str, Any]:
        resources = self._ask("GET", _root(api_version)).get("resources", ())
        return {each["kind"]: each for each in resources if "/" not in each["name"]}

    def install(self, crds: list[Any]) -> list[Any]:
        """Return the CRDs that the server takes. They lose their webhooks, which are not there."""
        url = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
        crds = [crd | {"spec": crd["spec"] | {"conversion": None}} for crd in crds]
        taken = [crd for crd in crds if self._ask("POST", url, crd).get("kind") == crd["kind"]]
        time.sleep(10)
        return taken

    def refusal(self, body: Any) -> str | None:
        resource, url = self.kinds(body["apiVersion"])[body["kind"]], _root(body["apiVersion"])
        if resource["namespaced"]:
            url += (
                f"/namespaces/{quote(yaml.text_at(body, 'metadata', 'namespace') or 'default', '')}"
            )
        url += f"/{resource['name']}"
        if self._is_server_side:
            url += f"/{quote(yaml.text_at(body, 'metadata', 'name'), '')}"
        query = "?dryRun=All&fieldValidation=Strict&fieldManager=test"
        answer = self._ask("PATCH" if self._is_server_side else "POST", url + query, body)
        return None if answer.get("kind") == body["kind"] else answer.get("message", "no answer")


def _root(api_version: str) -> str:
    return f"/apis/{api_version}" if "/" in api_version else f"/api/{api_version}"


def objects_in(file: Path) -> list[Any]:
    documents = yaml.read_documents(file.read_text("utf-8"), yaml.RESOURCE)
    bodies = (yaml.to_plain(document.value) for document in documents)
    return [body for body in bodies if yaml.text_at(body, "apiVersion") and "kind" in body]


def seeds_in(objects: list[Any], server: Server) -> dict[str, list[Any]]:
    """Return by kind the objects of kinds that the server has."""
    seeds = defaultdict(dict)
    for body in objects:
        text = json.dumps(body)
        is_usable = len(text) < LARGEST_SEED and not re.search(r"\$[({]", text)
        if is_usable and body["kind"] in server.kinds(body["apiVersion"]):
            seeds[body["kind"]][text] = body
    return {kind: list(bodies.values()) for kind, bodies in seeds.items()}


def weights_of(seeds: dict[str, list[Any]]) -> list[float]:
    """Rare kinds get more than their share, and kinds with many fields more again."""
    return [sum(len(str(body)) for body in bodies) ** 0.4 for bodies in seeds.values()]


def sort_of(message: str) -> str:
    """Return a message without what differs between objects."""
    first = re.sub(r'^.*? is invalid: \[?|"(\\.|[^"])*"|\{.*\}|\[[^\]]*\]|-?\d+', "", message)
    return re.sub(r"^\S*template\.spec\.", "", first)[:110]


def set_up(manual: str) -> tuple[Any, Server, Cluster, dict[str, list[Any]]]:
    parser = argparse.ArgumentParser(description=manual.partition("\n")[0])
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--changes", choices=CHANGES, action="append")
    parser.add_argument("--count", type=int, default=2000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--most", type=int, default=30, help="disagreements to list of each sort")
    parser.add_argument("--server-side", action="store_true")
    parser.add_argument("--custom", action="store_true", help="try the kinds of the files' CRDs")
    options = parser.parse_args()
    server = Server(options.server_side)
    objects = [body for file in options.files for body in objects_in(file)]
    crds = [body for body in objects if body["kind"] == "CustomResourceDefinition"]
    crds = server.install(crds) if options.custom else []
    seeds = seeds_in(objects, server)
    if options.custom:
        seeds = {
            kind: bodies
            for kind, bodies in seeds.items()
            if not is_built_in(bodies[0]["apiVersion"])
        }
    print(f"Kubernetes {server.version}: {sum(map(len, seeds.values()))} seeds, {len(seeds)} kinds")
    return options, server, Cluster(server.version, crds), seeds


def main() -> None:
    options, server, cluster, seeds = set_up(__doc__)
    for name in options.changes or ("realistic", "random"):
        compare(name, seeds, server, cluster, options)


def compare(
    name: str, seeds: dict[str, list[Any]], server: Server, cluster: Cluster, options: Any
) -> None:
    chance = random.Random(options.seed)
    minded = (None, "server-side") if options.server_side else (None,)
    tally: Counter[tuple[bool, bool]] = Counter()
    examples = {"missed": defaultdict(list), "false alarm": defaultdict(list)}
    for kind in chance.choices(list(seeds), weights_of(seeds), k=options.count):
        seed = chance.choice(seeds[kind])
        if name != "none" and cluster.faults(seed):
            continue
        body = copy.deepcopy(seed)
        path = CHANGES[name](chance, body, cluster.schema_of(seed["apiVersion"], kind) or {})
        body = json.loads(json.dumps(body))
        refusal = server.refusal(body)
        if OF_THE_CLUSTER.search(refusal or ""):
            continue
        faults = [fault.message(body) for fault in cluster.faults(body) if fault.only in minded]
        tally[bool(refusal), bool(faults)] += 1
        if bool(refusal) != bool(faults):
            said = refusal or faults[0]
            change = f"{kind} {'.'.join(map(str, path[-3:]))} = {json.dumps(node_at(body, path))}"
            examples["missed" if refusal else "false alarm"][sort_of(said)].append((change, said))
    print_ranked(examples, options.most)
    refused, accepted = (tally[said, True] + tally[said, False] for said in (True, False))
    print(
        f"{name}: found {tally[True, True]} of {refused} refused "
        f"({tally[True, True] / (refused or 1):.1%}); "
        f"{tally[False, True]} false alarms among {accepted} accepted"
    )


def print_ranked(examples: dict[str, Any], most: int) -> None:
    for title, sorts in examples.items():
        for cases in sorted(sorts.values(), key=len, reverse=True)[:most]:
            change, said = min(cases, key=lambda case: len(case[0]))
            print(f"{title} x{len(cases)}: {change[:200]}")
            print(f"    {said.split(' is invalid: ')[-1][:200]}")


if __name__ == "__main__":
    main()

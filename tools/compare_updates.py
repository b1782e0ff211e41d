"""Update real objects at random, ask an API server and us, and rank the disagreements.

    python tools/compare_updates.py --count 1000 --seed 1 [--server-side] FILE...

It needs the throwaway server that compare_with_server.py describes, and a kubectl that reaches it.
It creates each old object there, and applies the new one as a dry run. It compares refusals, and
whether a pod template changes. What it finds belongs in testdata/cluster/updates.yaml.
"""

import copy
import json
import random
import re
import subprocess
from collections import Counter, defaultdict
from typing import Any

import api_mutations
from compare_with_server import OF_THE_CLUSTER, print_ranked, set_up, sort_of, weights_of

from pykustomize.base.trees import leaf_paths, node_at
from pykustomize.cluster.server import Cluster
from pykustomize.cluster.updates.stored import changed_paths

BATCH = 200
DRY_RUN = "--dry-run=server"
# Their names must fit their content, or they change how the server treats the rest.
LEFT_OUT = re.compile(
    "CustomResourceDefinition|APIService|Webhook|AdmissionPolicy|LimitRange|Quota"
)
AT_REST = re.compile(r'"replicas": 0|"paused": true|OnDelete|"partition": [1-9]')
WORKLOADS = ("Deployment", "StatefulSet", "DaemonSet")


def kubectl(bodies: list[Any], *arguments: str) -> subprocess.CompletedProcess[str]:
    text = "".join(f"---\n{json.dumps(body)}\n" for body in bodies)
    command = ["kubectl", *arguments, "-f", "-"]
    return subprocess.run(command, input=text, capture_output=True, text=True)


def apply(bodies: list[Any], *flags: str) -> tuple[dict[str, Any], str]:
    """Return by name the objects that the server takes, and its errors."""
    first = kubectl(bodies, "apply", "-o", "name", *flags)
    # After any error kubectl prints only names, so the objects need a second call.
    taken = [body for body in bodies if f"/{body['metadata']['name']}\n" in first.stdout]
    second = kubectl(taken, *(("apply", *flags) if DRY_RUN in flags else ("get",)), "-o", "json")
    answer = json.loads(second.stdout)
    return {each["metadata"]["name"]: each for each in answer.get("items", [answer])}, first.stderr


def bind(claim: Any) -> None:
    """We take claims to be bound, and this server has no controller to do that."""
    status = {"phase": "Bound", "capacity": claim["spec"]["resources"]["requests"]}
    command = ["kubectl", "patch", "pvc", claim["metadata"]["name"], "-n", "default"]
    patch = ["--subresource=status", "--type=merge", "-p", json.dumps({"status": status})]
    subprocess.run(command + patch, check=True, capture_output=True)


def changed(chance: random.Random, body: Any, cluster: Cluster) -> Any:
    """Most random changes make an object invalid, which says little of updates."""
    schema = cluster.schema_of(body["apiVersion"], body["kind"]) or {}
    for _ in range(chance.choice((1, 20, 20, 20))):
        result = copy.deepcopy(body)
        chance.choice((api_mutations.at_random, api_mutations.added))(chance, result, schema)
        result = json.loads(json.dumps(result | {"metadata": body["metadata"]}))
        if result != body and not cluster.faults(result):
            break
    return result


def with_a_default(chance: random.Random, body: Any, live: Any) -> Any:
    """Spell out a field that the server has filled in, but not an address that it chose."""
    result = copy.deepcopy(body)
    filled = [path for path in leaf_paths(live) if path[0] not in ("metadata", "status")]
    filled = [path for path in filled if path[-1] != "clusterIP"]
    filled = [path for path in filled if type(node_at(body, path[:-1])) is dict]
    if filled := [path for path in filled if node_at(body, path) is None]:
        path = chance.choice(filled)
        node_at(result, path[:-1])[path[-1]] = node_at(live, path)
    return result


def our_word(cluster: Cluster, old: Any, new: Any, way: str) -> str:
    faults = [each for each in cluster.update_faults(old, new) if each.only in (None, way)]
    return faults[0].message(new) if faults else ""


def main() -> None:
    options, _, cluster, seeds = set_up(__doc__)
    seeds = {kind: bodies for kind, bodies in seeds.items() if not LEFT_OUT.search(kind)}
    way = "server-side" if options.server_side else "client-side"
    flags = ["--server-side", "--force-conflicts"] if options.server_side else []
    chance, tally = random.Random(options.seed), Counter()
    examples = defaultdict(lambda: defaultdict(list))
    while tally["updates"] < options.count:
        olds = []
        for kind in chance.choices(list(seeds), weights_of(seeds), k=BATCH):
            metadata = {"name": f"u{chance.getrandbits(48):012x}", "namespace": "default"}
            old = chance.choice(seeds[kind]) | {"metadata": metadata}
            old = changed(chance, old, cluster) if chance.random() < 0.5 else old
            olds += [] if cluster.faults(old) else [old]
        lives, _ = apply(olds, *flags)
        pairs = {}
        for old in olds:
            if live := lives.get(name := old["metadata"]["name"]):
                if old["kind"] == "PersistentVolumeClaim":
                    bind(live)
                is_spelled_out = chance.random() < 0.15
                new = (
                    with_a_default(chance, old, live)
                    if is_spelled_out
                    else changed(chance, old, cluster)
                )
                pairs[name] = old, new
        taken, errors = apply([new for _, new in pairs.values()], DRY_RUN, *flags)
        for name, (old, new) in pairs.items():
            theirs = "" if name in taken else _error_about(name, errors)
            if old == new or OF_THE_CLUSTER.search(theirs) or "can be resized" in theirs:
                continue
            ours, path = our_word(cluster, old, new, way), next(changed_paths(old, new, ()))
            change = f"{old['kind']} {path}: {node_at(old, path)!r} to {node_at(new, path)!r}"
            tally.update(["updates", "refused" if theirs else "accepted"])
            if bool(ours) != bool(theirs):
                title = "missed" if theirs else "false refusal"
                tally[title] += 1
                examples[title][sort_of(theirs or ours)].append((change, theirs or ours))
            elif (
                not theirs
                and old["kind"] in WORKLOADS
                and not AT_REST.search(json.dumps([old, new]))
            ):
                rolls = taken[name]["spec"]["template"] != lives[name]["spec"]["template"]
                tally["workloads"] += 1
                if rolls != bool(cluster.restart_cause(old, new)):
                    tally["wrong restart"] += 1
                    examples["wrong restart"][path[-1]].append((change, f"restarts: {rolls}"))
    print_ranked(examples, options.most)
    print(
        f"{tally['updates']} updates: missed {tally['missed']} of {tally['refused']} refused; "
        f"{tally['false refusal']} false refusals among {tally['accepted']} accepted; "
        f"{tally['wrong restart']} wrong on the restart of {tally['workloads']} workloads"
    )


def _error_about(name: str, errors: str) -> str:
    about = [error for error in re.split(r"\n(?=Error|error|The )", errors) if name in error]
    return about[-1].rpartition("error when patching")[2].strip() if about else "refused"


if __name__ == "__main__":
    main()

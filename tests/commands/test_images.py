import json

from tests.commands.check.trees import workload
from tests.support import obj, write


def test_each_image_is_listed_once_with_its_objects(command, empty_folder):
    pod = "containers: [{image: web}], initContainers: [{image: 'tools:1'}, {image: web}]"
    objects = [
        workload(pod, labels="{image: label}"),
        obj("Cluster", "db", api="a.b/v1", rest="spec: {imageName: 'db:17', image: 'tools:1'}"),
        obj("ConfigMap", "c", rest="data: {image: logo.png}"),
    ]
    root = "resources: [a.yaml]\nimages: [{name: web, newTag: '2'}]"
    write({"kustomization.yaml": root, "a.yaml": "".join(objects)})
    assert command("images") == (0, "db:17\ntools:1\nweb:2\n", "")
    rows = json.loads(command("images", "--format", "json")[1])
    assert rows[1] == {
        "image": "tools:1",
        "objects": [{"object": name, "root": "."} for name in ("Deployment web", "Cluster db")],
    }

import json
import tarfile

import pytest

from pykustomize.errors import BuildError
from tests.sources.samples import digest, tgz_of


@pytest.fixture
def push(site):
    """Publishes an artifact with layers by media type, and returns its manifest's digest."""
    tags = []

    def publish(tag, **layers):
        site.routes |= {f"/v2/app/blobs/{digest(data)}": data for data in layers.values()}
        listed = [{"mediaType": k, "digest": digest(v), "size": len(v)} for k, v in layers.items()]
        manifest = json.dumps({"layers": listed}).encode()
        tags.append(tag)
        site.routes["/v2/app/tags/list"] = json.dumps({"tags": tags}).encode()
        site.routes |= {f"/v2/app/manifests/{name}": manifest for name in (tag, digest(manifest))}
        return digest(manifest)

    return publish


@pytest.fixture
def pull(site, downloads):
    def run(offline=False, **wanted):
        url = f"oci://{site.host}/app"
        return downloads(offline=offline).oci_artifact(url, plain_http=True, **wanted)

    return run


@pytest.mark.parametrize("offline", [False, True])
def test_a_digest_comes_before_a_range_and_a_range_before_a_tag(site, push, pull, offline):
    tags = ("latest", "main", "v1.2", "1.1.0", "2.0.0")
    pinned = [push(tag, any=tgz_of({tag: b""})) for tag in tags][-1]
    cases = {
        "latest": {},
        "main": {"tag": "main"},
        "v1.2": {"tag": "main", "semver": "1.x"},
        "2.0.0": {"semver": "1.x", "digest": pinned},
    }
    for tag, wanted in cases.items():
        assert list(pull(**wanted)) == list(pull(offline, **wanted)) == [tag]
    assert site.paths.count(f"/v2/app/manifests/{pinned}") == 1


def test_the_regular_files_of_the_chosen_layer_keep_their_paths_and_bytes(push, pull):
    files = {"./a.yaml": b"\xef\xbb\xbfa", "sub/b": b"b", "link": (tarfile.SYMTYPE, "/x")}
    push("latest", first=b"other", second=tgz_of(files))
    assert pull(media_type="second") == {"a.yaml": b"\xef\xbb\xbfa", "sub/b": b"b"}


@pytest.mark.parametrize(
    ("layer", "wanted", "message"),
    [
        (tgz_of({"a/../../b": b""}), {}, "leads out of the artifact"),
        (tgz_of({"/a": b""}), {}, "leads out of the artifact"),
        (b"text", {}, "not gzipped"),
        (b"", {"media_type": "absent"}, "has no layer of the type absent"),
        (b"", {"tag": "../x"}, "neither a tag nor a digest"),
    ],
    ids=["up", "absolute", "text", "type", "tag"],
)
def test_bad_artifacts(push, pull, layer, wanted, message):
    push("latest", any=layer)
    with pytest.raises(BuildError, match=message):
        pull(**wanted)

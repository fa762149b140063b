"""Prints COUNT releases of three objects, each with REVISIONS records, as a List for kubectl create.

Usage: releases.py NAMESPACE COUNT REVISIONS
Installing a thousand releases one by one would take longer than the rest of the benchmark.
"""

import base64
import gzip
import json
import sys
from typing import Any

Json = dict[str, Any]


def objects(name: str, namespace: str) -> list[Json]:
    metadata = {
        "name": name,
        "labels": {"app.kubernetes.io/managed-by": "Helm"},
        "annotations": {"meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace},
    }
    container = {"name": "main", "image": f"example.com/{name}:1"}
    pods = {"metadata": {"labels": {"app": name}}, "spec": {"containers": [container]}}
    spec = {"replicas": 0, "selector": {"matchLabels": {"app": name}}, "template": pods}
    return [
        {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"text": name * 100}},
        {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata},
        {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec},
    ]


def record(name: str, namespace: str, revision: int, status: str) -> Json:
    release = {
        "name": name,
        "namespace": namespace,
        "version": revision,
        "info": {"status": status, "last_deployed": "2027-01-01T00:00:00Z"},
        "chart": {"metadata": {"name": "app", "version": f"1.0.{revision}"}},
        "manifest": "".join(f"---\n# {revision}\n{json.dumps(each)}\n" for each in objects(name, namespace)),
    }
    labels = {"owner": "helm", "name": name, "version": str(revision), "status": status}
    return {
        "apiVersion": "v1",
        "kind": "Secret",
        "type": "helm.sh/release.v1",
        "metadata": {"name": f"sh.helm.release.v1.{name}.v{revision}", "labels": labels},
        "stringData": {"release": base64.b64encode(gzip.compress(json.dumps(release).encode())).decode()},
    }


def main(namespace: str, count: int, revisions: int) -> None:
    items: list[Json] = []
    for name in (f"r{i}" for i in range(count)):
        items += objects(name, namespace)
        items += [record(name, namespace, n, "deployed" if n == revisions else "superseded") for n in range(1, revisions + 1)]
    json.dump({"apiVersion": "v1", "kind": "List", "items": items}, sys.stdout)


main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))

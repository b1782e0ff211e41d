apiVersion: v1
kind: ConfigMap
metadata:
  name: no-namespace
immutable: yes
data: {quoted: "yes", number: "1.10"}
---
# Only a comment.
---
apiVersion: v1
kind: ConfigMap
metadata: {name: no-namespace, namespace: default}
---
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Namespace, metadata: {name: listed, namespace: dropped}}
- {apiVersion: example.com/v1, kind: Unknown, metadata: {name: unknown}}

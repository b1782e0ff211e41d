apiVersion: builtin
kind: NamespaceTransformer
metadata: {name: namespace}
unsetOnly: true
---
apiVersion: builtin
kind: ImageTagTransformer
metadata: {name: image}
imageTag: {name: web, newTag: 2}
---
apiVersion: builtin
kind: ValueAddTransformer
metadata: {name: value}
value: eu
targets:
- selector: {kind: Pod}
  fieldPath: spec/path
  filePathPosition: 2
- selector: {kind: Pod}
  fieldPath: spec/region/name

apiVersion: builtin
kind: NamespaceTransformer
metadata:
  name: move
  namespace: prod
fieldSpecs:
- {path: metadata/namespace, create: true}

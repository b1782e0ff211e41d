resources: [app.yaml]
generators: [generators.yaml]
transformers:
- configs
- |
  apiVersion: builtin
  kind: PrefixSuffixTransformer
  metadata: {name: affixes}
  prefix: a-
  suffix: -z
  fieldSpecs: [{path: metadata/name, kind: ConfigMap}]
validators:
- |
  apiVersion: builtin
  kind: LabelTransformer
  metadata: {name: approve}
  labels: {validated-by: example}
  fieldSpecs: [{path: metadata/labels, create: true}]

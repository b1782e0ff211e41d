nameSuffix: -eu
resources: [app.yaml]
replacements:
- path: version.yaml
- sourceValue: debug
  targets:
  - select: {name: app}
    fieldPaths: ['data.config\.json.log.level']
# A cluster-scoped object is selected by the namespace written in it, and null annotations do not
# get in the way of one that was renamed.
- source: {kind: Pod}
  targets:
  - select: {namespace: stray}
    reject: [{kind: Pod}]
    fieldPaths: [metadata.annotations.pod]
    options: {create: true}
# An empty value that is made inside `{}` stays a string. Anywhere else it becomes null.
- source: {name: inputs, fieldPath: data.empty}
  targets:
  - select: {kind: Pod}
    fieldPaths: [spec.nodeSelector.first, spec.nodeSelector.second, spec.other]
    options: {create: true}

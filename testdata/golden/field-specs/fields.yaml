nameReference:
- kind: Secret
  fieldSpecs:
  - {kind: Backup, path: spec/credentials}
# A narrower spec for the same path takes the place of the default one.
namePrefix:
- {kind: Secret, path: metadata/name}
- {kind: ConfigMap, path: metadata/name}

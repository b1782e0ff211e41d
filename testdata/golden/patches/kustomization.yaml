resources: [app.yaml]
patchesStrategicMerge: [delete.yaml]
patches:
- path: sidecar.yaml
- target: {labelSelector: "tier in (front)", name: "w.*"}
  patch: |
    - {op: add, path: /metadata/annotations/patched, value: 1.10}
- target: {kind: Service}
  options: {allowNameChange: true}
  patch: |
    kind: Service
    metadata: {name: renamed}
patchesJson6902:
- target: {kind: Deployment, name: web}
  patch: '[{"op": "replace", "path": "/spec/replicas", "value": 2}]'

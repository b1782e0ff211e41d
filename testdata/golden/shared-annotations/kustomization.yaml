# As in kustomize, a patch to an annotation of commonAnnotations changes each of its copies.
resources: [renamed]
patches:
- patch: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
      annotations: {note: patched}

resources: [base]
labels:
- pairs: {tier: "1"}
- pairs: {team: shop}
  includeTemplates: true
- pairs: {track: stable}
  includeSelectors: true
commonAnnotations: {owner: "yes"}
patches:
- target: {kind: Deployment}
  patch: |
    kind: Deployment
    metadata:
      name: any
      labels: {app: store}

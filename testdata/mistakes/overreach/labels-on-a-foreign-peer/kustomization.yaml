resources: [app.yaml]
labels:
- {pairs: {app: till}, includeSelectors: true}

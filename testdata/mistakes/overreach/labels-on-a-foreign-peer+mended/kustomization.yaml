resources: [app.yaml]
labels:
- {pairs: {app: till}, includeSelectors: false}

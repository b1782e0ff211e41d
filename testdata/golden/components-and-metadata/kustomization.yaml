buildMetadata: [originAnnotations, transformerAnnotations, managedByLabel]
sortOptions:
  order: legacy
  legacySortOptions: {orderFirst: [Pod], orderLast: [Namespace]}
resources: [app.yaml]
components: [extra]
images:
- {name: a, newTag: "1"}
- {name: b, newTag: "2"}

replicaCount: 1
metrics: {enabled: false}
labels: {}

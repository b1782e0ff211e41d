helmCharts:
- name: till
  releaseName: r
  valuesInline: {replicaCount: 5, metrics: {port: 1}, labels: {any: thing}}

helmCharts:
- name: till
  releaseName: r
  valuesInline: {replicaCont: 5, metrics: {port: 1}, labels: {any: thing}}

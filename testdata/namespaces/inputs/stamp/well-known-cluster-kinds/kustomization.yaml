namespace: prod
helmCharts:
- name: issuer
  releaseName: r

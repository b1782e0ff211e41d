namespace: web
resources: [s.yaml]
helmCharts:
- name: till
  releaseName: r
  namespace: web

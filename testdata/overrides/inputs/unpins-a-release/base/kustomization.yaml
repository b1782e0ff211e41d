helmCharts:
- name: till
  releaseName: r
  namespace: web

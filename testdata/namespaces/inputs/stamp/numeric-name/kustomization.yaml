namespace: "2024"
helmCharts:
- name: quoted
  releaseName: r

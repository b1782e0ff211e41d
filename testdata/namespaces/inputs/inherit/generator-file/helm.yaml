apiVersion: builtin
kind: HelmChartInflationGenerator
metadata:
  name: g
name: bare
releaseName: r

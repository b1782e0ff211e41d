helmChartInflationGenerator:
- {chartName: service, releaseName: r, releaseNamespace: own}

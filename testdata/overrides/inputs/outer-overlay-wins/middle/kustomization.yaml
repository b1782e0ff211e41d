resources: [../base]
helmChartOverrides:
- {releaseName: r, valuesInline: {size: 3, extra: middle}}

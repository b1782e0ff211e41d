resources: [middle]
helmChartOverrides:
- {releaseName: r, valuesInline: {size: 4}}

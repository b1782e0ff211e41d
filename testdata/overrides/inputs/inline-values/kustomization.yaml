resources: [base]
helmChartOverrides:
- {releaseName: r, valuesInline: {image: {tag: new}}}

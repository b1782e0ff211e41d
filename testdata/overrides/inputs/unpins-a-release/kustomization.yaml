resources: [base]
namespace: prod
helmChartOverrides:
- {releaseName: r, namespace: ''}

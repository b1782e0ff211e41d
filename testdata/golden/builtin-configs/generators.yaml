apiVersion: builtin
kind: ConfigMapGenerator
metadata: {name: settings}
literals: [a=b]
---
apiVersion: builtin
kind: IAMPolicyGenerator
metadata: {name: account}
cloud: gke
kubernetesService: {name: web}
serviceAccount: {name: web, projectId: example}

resources: [pod.yaml]
secretGenerator:
- name: token
  literals: [value=example]

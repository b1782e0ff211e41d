namePrefix: right-
resources: [../base]
secretGenerator:
- name: token
  behavior: merge
  literals: [side=right]

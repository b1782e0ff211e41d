namePrefix: base-
configMapGenerator:
- name: merged
  literals: [a=1, b=old]
- name: replaced
  literals: [a=1]

configMapGenerator:
- name: c
  literals: [53=dns]
  options: {disableNameSuffixHash: true}

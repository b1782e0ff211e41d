configMapGenerator:
- name: from-kustomization

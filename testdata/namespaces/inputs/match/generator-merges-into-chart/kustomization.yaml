resources: [base]
namespace: prod
configMapGenerator:
- name: web
  behavior: merge
  literals: [level=debug]

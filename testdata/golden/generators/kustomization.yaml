resources: [base]
generatorOptions:
  labels: {made: here}
configMapGenerator:
- name: merged
  behavior: merge
  literals: [b=new, "c='quoted'"]
- name: replaced
  behavior: replace
  envs: [app.env]
- name: plain
  files: [app.env, other-name=app.env]
  options: {disableNameSuffixHash: true, immutable: true}
secretGenerator:
- name: long
  type: example.com/token
  literals: [value=0123456789012345678901234567890123456789012345678901234567890]

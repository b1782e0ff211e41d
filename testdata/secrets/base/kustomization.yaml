resources:
- objects.yaml
secretGenerator:
- name: generated
  envs:
  - app.env
  files:
  - key.pem=key.txt
  literals:
  - password=tr0ub4dor
vars:
- name: PASSWORD
  objref: {apiVersion: v1, kind: Secret, name: login}
  fieldref: {fieldPath: stringData.password}

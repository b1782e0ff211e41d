password: tr0ub4dor
url: "https://{{ .Release.Name }}:tr0ub4dor@example.com"
users:
- name: admin
  password: tr0ub4dor
extra:
  key: |
    tr0ub4dor
    tr0ub4dor

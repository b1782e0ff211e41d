namePrefix: eu-
resources: [app.yaml]
vars:
- name: SERVICE
  objref: {apiVersion: v1, kind: Service, name: db}
- name: PORT
  objref: {apiVersion: v1, kind: Service, name: db}
  fieldref: {fieldPath: "spec.ports[0].port"}

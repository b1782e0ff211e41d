namespace: b
resources: [../base]

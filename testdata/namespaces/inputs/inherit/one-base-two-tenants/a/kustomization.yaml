namespace: a
resources: [../base]

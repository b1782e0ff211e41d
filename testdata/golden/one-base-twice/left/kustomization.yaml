namePrefix: left-
resources: [../base]

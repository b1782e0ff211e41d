namespace: from-the-folder
resources: [configs.yaml]

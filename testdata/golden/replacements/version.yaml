source: {name: inputs, fieldPath: data.version}
targets:
- select: {kind: Pod}
  fieldPaths: ["spec.containers.[name=web].image"]
  options: {delimiter: ":", index: 1}

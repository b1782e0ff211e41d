resources: [app.yaml]
replicas:
- {name: web, count: 3}
images:
- {name: web, newName: "example.com:5000/web"}
- {name: "example.com:5000/web", newTag: "1.10"}
- {name: "tools/.*", digest: "sha256:abc"}
- {name: a.b, newTag: dot-matches-any}

apiVersion: v1
data:
  a: "1"
  b: new
  c: quoted
kind: ConfigMap
metadata:
  labels:
    made: here
  name: base-merged-ttckd49gb9
---
apiVersion: v1
data:
  EMPTY: ""
  INDENTED: "yes"
  PORT: "8080"
  URL: http://example.com/?a=b
kind: ConfigMap
metadata:
  labels:
    made: here
  name: base-replaced-9gbc8mg8dh
---
apiVersion: v1
data:
  app.env: |
    # a comment
    PORT=8080
      INDENTED=yes
    EMPTY
    URL=http://example.com/?a=b
  other-name: |
    # a comment
    PORT=8080
      INDENTED=yes
    EMPTY
    URL=http://example.com/?a=b
immutable: true
kind: ConfigMap
metadata:
  labels:
    made: here
  name: plain
---
apiVersion: v1
data:
  value: |
    MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMTIzNDU2Nzg5MDEyMzQ1Njc4OTAxMjM0NTY3ODkwMT
    IzNDU2Nzg5MA==
kind: Secret
metadata:
  labels:
    made: here
  name: long-kt9gkth2gt
type: example.com/token

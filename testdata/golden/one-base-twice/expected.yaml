apiVersion: v1
data:
  value: ZXhhbXBsZQ==
kind: Secret
metadata:
  name: left-token-6b5t96669k
type: Opaque
---
apiVersion: v1
data:
  side: cmlnaHQ=
  value: ZXhhbXBsZQ==
kind: Secret
metadata:
  name: right-token-29227t74f5
type: Opaque
---
apiVersion: v1
kind: Pod
metadata:
  name: left-web
spec:
  volumes:
  - name: token
    secret:
      secretName: left-token-6b5t96669k
---
apiVersion: v1
kind: Pod
metadata:
  name: right-web
spec:
  volumes:
  - name: token
    secret:
      secretName: right-token-29227t74f5

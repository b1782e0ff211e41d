# Like many templates, this one has no namespace line. kustomize 5.8 gives it none.
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-db
spec:
  ports:
  - port: {{ .Values.port }}

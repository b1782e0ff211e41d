apiVersion: jobs.example/v1
kind: Batch
metadata:
  name: b
spec: {image: 'till:3'}

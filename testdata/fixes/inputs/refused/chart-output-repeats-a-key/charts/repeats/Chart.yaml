apiVersion: v2
name: repeats
version: 1.0.0

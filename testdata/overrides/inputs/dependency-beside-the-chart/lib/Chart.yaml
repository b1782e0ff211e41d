apiVersion: v2
name: lib
version: 1.0.0

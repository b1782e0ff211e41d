apiVersion: v2
name: quoted
version: 1.0.0

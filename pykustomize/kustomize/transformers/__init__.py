"""The changes that a kustomization makes to its resources, one to a file."""

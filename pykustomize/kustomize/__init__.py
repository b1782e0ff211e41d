"""The kustomization file, the plan, and the walk that builds it."""

"""Kubernetes objects: identity, the indexed set, merging, and tables of facts about kinds."""

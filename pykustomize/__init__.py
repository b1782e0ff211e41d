"""`kustomize build --enable-helm` in pure Python."""

__version__ = "0.1.0"

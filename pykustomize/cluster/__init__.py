"""What the API server does with an object. It knows nothing of kustomize or of `check`."""

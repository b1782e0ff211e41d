"""What Flux's controllers make of a Kustomization and of a HelmRelease."""

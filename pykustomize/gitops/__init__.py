"""`--follow`: turns Flux and Argo CD objects into kustomizations and release specs."""

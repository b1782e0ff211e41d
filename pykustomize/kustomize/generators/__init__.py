"""Resources that are made, not read: ConfigMaps, Secrets and Helm releases."""

"""Chart repositories, OCI registries and archives."""

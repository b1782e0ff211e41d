"""What applying each change does to the cluster."""

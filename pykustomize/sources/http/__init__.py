"""Requests, with their proxies, certificates and credentials."""

"""Finds the mistakes in builds."""

"""What the rules about a chart's values and output have in common."""

"""Why a field has its value."""

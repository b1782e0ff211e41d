"""Why a field has its value: records a build, and works out the steps that changed it."""

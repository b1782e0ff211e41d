"""What `check`, `diff`, `explain` and `edit` do. Each reads builds."""

"""What Argo CD makes of an Application and of an ApplicationSet."""

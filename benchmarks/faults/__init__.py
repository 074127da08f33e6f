"""Kill each service under load, and check that the promises hold. See docs/faults.md."""

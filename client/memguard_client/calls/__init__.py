"""Each call, described once as a plan. `MemGuard` and `AsyncMemGuard` both take their methods from here."""

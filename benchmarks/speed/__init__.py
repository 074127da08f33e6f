"""How fast a real MemGuard is, over HTTP. `python -m benchmarks.speed --help` lists the options."""

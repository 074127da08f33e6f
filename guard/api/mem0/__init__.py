"""The routes that Mem0's own client calls. See docs/mem0.md."""

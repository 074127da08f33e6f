"""The watcher: the sandbox's first process, which traces all the others.

It is copied in without the rest of MemGuard, so it imports only the standard library and its own modules.
"""

"""The blocks that cannot run inside the suite, by their exact text, and what runs each instead."""

# Each names files, and a text that must stand in each.
RUN_ELSEWHERE = {
    "make up      # needs Linux, Python 3.11+ and make\nmake test\n": [
        (".ci/run", "make test"),
        # The `server` fixture runs the recipe of `make up`.
        ("Makefile", "memguard up --demo --port $(PORT)"),
        ("tests/conftest.py", '"up", f"--port={port}", "--demo"'),
    ],
}

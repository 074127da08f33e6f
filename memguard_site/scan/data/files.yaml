# What a search of a folder takes for memory. Names are matched in lower case.

names: [claude.md, claude.*.md, agent.md, agents.md, agents.*.md, memory.md, memories.md, gemini.md, soul.md,
        .cursorrules, .windsurfrules, .clinerules, copilot-instructions.md, "*.instructions.md", "*.mdc"]

# All Markdown and text below these.
folders: [.claude, .cursor, .codex, .gemini, .agents, .clinerules, .windsurf, memory, memories, memory-bank]

# A table or JSON file with such a name is an export, whatever it holds.
export_names: ["*memories*", "*mem0*", "memory.*"]

# Never entered, unless named on the command line.
never: [.git, .hg, .svn, node_modules, .venv, venv, site-packages, __pycache__, .tox, .mypy_cache, .ruff_cache,
        .pytest_cache]

# Toolchains whose makers document `curl … | sh`, as many a project's notes then do.
installers: [astral.sh, sh.rustup.rs, get.docker.com, bun.sh, deno.land, get.pnpm.io, install.python-poetry.org,
             mise.run, claude.ai]

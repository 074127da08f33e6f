PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

.PHONY: up test lint example bench

# With exec there is no shell between make and the supervisor to die early on Ctrl-C.
up: .venv/.installed
	@exec $(BIN)/memguard up --demo --port $(PORT)

test: .venv/.installed-dev
	$(BIN)/pytest --numprocesses=2 --dist=loadfile --no-loadscope-reorder

example: .venv/.installed-dev
	@$(BIN)/python -m examples.outside_accountant

bench: .venv/.installed
	@exec $(BIN)/python -m benchmarks.speed $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run

# pip comes last into a new environment, so it marks one that is complete.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "MemGuard needs Python 3.11 or newer. Name one, as in: make up PYTHON=python3.11" >&2; exit 1; }
	$(PYTHON) -m venv .venv

# The stamps let a second start run without the network.
.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing MemGuard and its dependencies into .venv"
	@$(INSTALL) .
	@touch $@

.venv/.installed-dev: pyproject.toml client/pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing MemGuard and its development tools into .venv"
	@$(INSTALL) '.[dev]' -e './client[langgraph,mcp]'
	@touch $@ .venv/.installed

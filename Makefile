# Needs only Python 3.11+ and make. Everything is installed into .venv.
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := .venv/Scripts
else
PYTHON ?= python3
BIN := .venv/bin
endif
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.PHONY: decks test lint benchmark reference

decks: .venv/installed
	$(BIN)/flashgen build

test: .venv/installed-dev
	$(BIN)/python -m pytest -n auto

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

reference: .venv/installed
	$(BIN)/python -m tests.docs.reference

benchmark: .venv/installed-dev
	$(BIN)/python -m benchmarks.run $(if $(CORPUS),--corpus $(CORPUS))

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(PIP) --editable .
	echo done > $@

# The browser tests need only aqt's copy of MathJax and the reviewer's scripts, not Qt.
.venv/installed-dev: .venv/installed
	$(PIP) --editable ".[dev]"
	$(PIP) --no-deps "aqt>=26.9,<27"
	echo done > $@

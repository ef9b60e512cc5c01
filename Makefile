PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
INSTALLED_DEV := .venv/.installed-dev

.PHONY: run install test lint format

run: $(INSTALLED)  ## Start the app; ARGS goes to Streamlit
	$(BIN)/python -m core app $(ARGS)

install: $(INSTALLED_DEV)  ## Install the app and the development tools in .venv

test: $(INSTALLED_DEV)  ## Run the tests; ARGS goes to pytest
	$(BIN)/python -m pytest $(ARGS)

lint: $(INSTALLED_DEV)  ## Check style and types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

format: $(INSTALLED_DEV)  ## Fix what ruff can fix
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Show Your Work needs Python 3.11 or later, and $(PYTHON) is older or missing."; \
		echo "Name a newer one, as in: make run PYTHON=python3.11"; \
		exit 1; \
	} >&2
	$(PYTHON) -m venv .venv

$(INSTALLED): requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

$(INSTALLED_DEV): requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@ $(INSTALLED)

PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test pairs lint backends backends-down constraints

# REPO=path reads other code, and leaves it untouched. PROCESSES=3 splits the service.
demo: $(VENV)/.product
	@$(BIN)/python -m scripts.demo $(if $(REPO),--repo "$(REPO)") --processes $(or $(PROCESSES),1)

test: $(VENV)/.tools
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadgroup $(ARGS)

# The demo's full read, on each of the 16 pairs of database and queue.
pairs: $(VENV)/.tools
	$(BIN)/pytest --verbose --require-backends --all-pairs tests/backends/test_full_read.py

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Real databases and brokers on loopback. ONLY="postgres redis" picks some.
backends:
	$(PYTHON) -m deploy.backends up $(ONLY)

backends-down:
	$(PYTHON) -m deploy.backends down $(ONLY)

# Pins what a fresh install resolves to today.
constraints:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip freeze --exclude-editable > constraints.txt

$(VENV)/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.tools: $(VENV)/.product
	$(INSTALL) --editable '.[dev]'
	@touch $@

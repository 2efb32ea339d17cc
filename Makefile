PYTHON ?= python3
VENV ?= .venv
ENGINE ?= docker
URL ?= http://127.0.0.1:8765
VERSION = $(shell sed -n 's/^VERSION = "\(.*\)"/\1/p' libs/protocol/auwai_protocol/__init__.py)
ISSUER := tests/dashboard/issuer
CLIENT_TESTS := $(addprefix tests/,agents indexing local notes python review search team terminal)
BIN := $(VENV)/bin
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test test-versions test-client bench hosts faults pairs lint backends cluster backends-down image stack-test image-test constraints

# REPO=path reads other code, and leaves it untouched. PROCESSES=3 splits the service.
# STAY=1 keeps the service up afterwards, and prints the dashboard's address.
demo: $(VENV)/.product
	@$(BIN)/python -m scripts.demo $(if $(REPO),--repo "$(REPO)") --processes $(or $(PROCESSES),1) $(if $(STAY),--stay)

# Tests often wait for a lease or a server, so three workers suit even two cores.
test: $(VENV)/.tools $(if $(shell command -v npm),$(ISSUER)/node_modules)
	$(BIN)/pytest --numprocesses 3 --dist loadgroup $(ARGS)

# The client's tests, on Python 3.14 and on the oldest SQLite. TESTS=paths picks others.
test-versions:
	scripts/versions.sh --numprocesses 3 $(or $(TESTS),$(CLIENT_TESTS))

test-client:
	$(MAKE) test ARGS="$(CLIENT_TESTS)"

# ONLY="speed scale" picks some. QUERIES=folder has the labelled queries for `relevance`,
# USES=folder the labelled uses for `refs`, and ANSWERS=folder the answers for `gate` and `recall`.
# REPO=path has the history for `replay` and `agreement`.
bench: $(VENV)/.tools
	$(BIN)/python -m scripts.bench $(if $(ONLY),--only $(ONLY)) $(if $(QUERIES),--queries "$(QUERIES)") \
		$(if $(ANSWERS),--answers "$(ANSWERS)") $(if $(REPO),--repo "$(REPO)") $(if $(USES),--uses "$(USES)")

# Real coding agents from npm, against a scripted model. ONLY="codex gemini" picks some.
# KEEP=folder keeps their checkouts, and what the model and the hooks were sent.
hosts: $(VENV)/.product
	$(BIN)/python -m scripts.hosts $(if $(ONLY),--only $(ONLY)) $(if $(KEEP),--keep "$(KEEP)")

# 125 faults on each of the 16 pairs. PAIRS="sqlite+db mysql+redis" picks some, and SEED other faults.
# ONLY="failover kill" picks some kinds of fault, and FAULTS another number.
faults: $(VENV)/.tools
	$(BIN)/python -m scripts.faults $(if $(PAIRS),--pairs $(PAIRS)) --seed $(or $(SEED),1) \
		$(if $(ONLY),--only $(ONLY)) $(if $(FAULTS),--faults $(FAULTS))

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

# A Kubernetes API server with no node, and helm, for the chart's tests.
cluster:
	$(PYTHON) -m deploy.backends up kubernetes

backends-down:
	$(PYTHON) -m deploy.backends down $(ONLY)

image:
	$(ENGINE) build --file deploy/Dockerfile --tag auwai:$(VERSION) $(BUILD_FLAGS) .

# The API suite and the demo, against a running service: by default, that of `docker compose up`.
stack-test: export AUWAI_KNOWLEDGE_TOKEN ?= development-only-token
stack-test: $(VENV)/.tools
	$(BIN)/pytest --stack $(URL) $(patsubst %,tests/api/test_%.py,jobs queries snapshots exact_values)
	$(BIN)/python -m scripts.demo --url $(URL)

# Builds the image and runs `stack-test` on the compose stack, under podman, with no registry.
image-test: $(VENV)/.tools
	PYTHON=$(BIN)/python deploy/podman-test.sh

# Pins what a fresh install resolves to today. Later soupsieves refuse Debian 12's Python 3.11.2.
constraints:
	$(PYTHON) -m venv --clear $(VENV)
	$(BIN)/pip install --quiet --editable '.[dev]' 'soupsieve<3'
	$(BIN)/pip freeze --exclude-editable > constraints.txt

# The OpenID Connect provider that the dashboard's tests sign in through.
$(ISSUER)/node_modules: $(ISSUER)/package-lock.json
	cd $(ISSUER) && npm ci --silent --ignore-scripts
	@touch $@

$(VENV)/.product: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) --editable .
	@touch $@

$(VENV)/.tools: $(VENV)/.product
	$(INSTALL) --editable '.[dev]'
	@touch $@

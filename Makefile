PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
BIOME := npx --yes @biomejs/biome@2.6.11
BROWSER_DATA := $(VENV)/node_modules/@mdn/browser-compat-data/data.json

# The tests start hundreds of processes, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test slow-test lint format docs bench system-test

demo: $(VENV)/.has-tapis
	$(BIN)/tapis-sim demo

test: $(VENV)/.has-test
	$(BIN)/pytest -n auto --dist worksteal -m 'not slow'

slow-test: $(VENV)/.has-test
	$(BIN)/pytest -n auto --dist worksteal -m slow

lint: $(VENV)/.has-test $(VENV)/.has-lint $(BROWSER_DATA)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings
	$(BIN)/python -m tests.browser_support $(BROWSER_DATA)

format: $(VENV)/.has-lint
	$(BIN)/ruff format .
	$(BIOME) check --write

# See docs/system-tests.md.
RELEASES ?= 12 13
GUESTS ?= .guests
SUDO := $(if $(filter 0,$(shell id -u)),,sudo)

system-test: $(VENV)/.has-test
	set -e; for release in $(RELEASES); do \
	  guest=$(abspath $(GUESTS))/$$release; mkdir -p $$guest; \
	  $(SUDO) $(MAKE) -s -C tests/system/guest RELEASE=$$release OUT=$$guest \
	    PYTHON=$(abspath $(BIN))/python; \
	  TAPIS_GUEST=$$guest $(BIN)/pytest -v tests/system --basetemp=$$guest/last-run -k '$(ONLY)'; \
	done

docs: $(VENV)/.has-test
	$(BIN)/python -m tests.support.pages

bench: $(VENV)/.has-test
	$(BIN)/python -m tests.benchmarks.speed
	$(BIN)/python -m tests.benchmarks.scale

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(BROWSER_DATA): Makefile | $(BIN)/pip
	npm install --silent --prefix $(VENV) --no-save --no-package-lock @mdn/browser-compat-data@8.1.9
	touch $@

$(VENV)/.has-tapis: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	touch $@

$(VENV)/.has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	touch $@

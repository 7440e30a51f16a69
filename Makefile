PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint

demo: .venv/core
	$(BIN)/synet mine examples/corpus --known examples/known.txt -o demo
	@echo
	$(BIN)/synet lookup demo ATM
	@echo
	$(BIN)/synet explain demo canary hibiscus
	@echo
	cat demo/synonyms.txt

test: .venv/dev
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

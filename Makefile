PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint reference

demo: .venv/core
	$(BIN)/synet mine examples/shop/catalogue.jsonl --queries examples/shop/searches.csv -o demo-shop
	@echo
	cat demo-shop/synonyms.txt
	@echo
	$(BIN)/synet mine examples/corpus --known examples/known.txt -o demo
	@echo
	$(BIN)/synet lookup demo ATM
	@echo
	$(BIN)/synet explain demo canary hibiscus
	@echo
	cat demo/synonyms.txt

reference: .venv/dev
	$(BIN)/python docs/reference.py > docs/api.md

test: .venv/dev
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@touch $@

.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	@touch $@

PYTHON ?= python3
BIN := .venv/bin
GRADLE := $(BIN)/python -P python/moadrift/bridge/toolchain.py

.PHONY: demo test jars

demo: jars
	$(BIN)/moadrift run arff/mean-shift.arff --detector multiscale --detector iks --lang both

test: jars
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(GRADLE) check
	$(BIN)/python -m compileall -q python
	$(BIN)/pytest --numprocesses 2

jars: .venv/installed
	$(GRADLE) stageJars

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip install --quiet --no-deps --no-compile --ignore-requires-python capymoa==0.15.1 frouros==0.9.0
	touch $@

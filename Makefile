PYTHON ?= python3
BIN := .venv/bin
GRADLE := $(BIN)/python -P python/moadrift/bridge/toolchain.py

.PHONY: demo test jars python-checks java-checks compiled

demo: jars
	$(BIN)/moadrift run arff/mean-shift.arff --detector multiscale --detector iks --lang both

test: jars
	$(MAKE) --jobs=2 compiled java-checks python-checks
	$(BIN)/pytest --numprocesses 2

python-checks:
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

java-checks:
	$(GRADLE) check

# Or each test process would compile the same code. The first kernel called compiles all imported.
compiled:
	$(BIN)/python -m compileall -q python
	$(BIN)/python -c "from moadrift.detectors import *; IKS().update_many([0.0] * 600)"

jars: .venv/installed
	$(GRADLE) stageJars

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/pip install --quiet --no-deps --no-compile --ignore-requires-python capymoa==0.15.1 frouros==0.9.0
	touch $@

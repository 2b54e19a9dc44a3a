PYTHON ?= python3
BIN := .venv/bin

.PHONY: verify test fuzz lemmas lost-proofs errata lint notebook notebook-outputs benchmark

verify: .venv/installed
	$(BIN)/symbolic-dkl verify

test: .venv/installed
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

fuzz: .venv/installed
	$(BIN)/python -m fuzz reader 0 20000
	$(BIN)/python -m fuzz drafts 0 20000
	$(BIN)/python -m fuzz macros 0 200
	$(BIN)/python -m fuzz replay 0 20000
	$(BIN)/python -m fuzz claims 0 20000
	$(BIN)/python -m fuzz derivations 0 20000
	$(BIN)/python -m fuzz subjects 0 50000
	$(BIN)/python -m fuzz models 0 20000
	$(BIN)/python -m fuzz spellings 0 5000
	ROW_EFFORT=30 $(BIN)/pytest tests/tactics/test_rows.py

lemmas: .venv/installed
	$(BIN)/python -m symbolic_dkl.checker.lemmas

lost-proofs: .venv/installed
	$(BIN)/python -m benchmarks.lost_proofs

errata: .venv/installed
	$(BIN)/python -m symbolic_dkl.display.errata docs/errata.md

# Jupyter shows the stored pictures and formulas only in notebooks that it trusts.
notebook: .venv/notebook-installed
	$(BIN)/jupyter trust notebooks/*.ipynb
	$(BIN)/jupyter lab notebooks/1-check-your-own-step.ipynb --ServerApp.root_dir=.

notebook-outputs: .venv/installed
	$(BIN)/python notebooks/refresh.py

benchmark: .venv/benchmark-installed
	$(BIN)/python -m benchmarks.compare $(FILES)
	$(BIN)/python -m benchmarks.speed $(FILES)

lint: .venv/linters-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed: try make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[test]'
	touch $@

.venv/linters-installed: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[lint]'
	touch $@

.venv/notebook-installed: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[notebook]'
	touch $@

.venv/benchmark-installed: .venv/installed
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[benchmark]'
	touch $@

PYTHON ?= python3
.PHONY: demo test lint test-training benchmark soak

demo: .venv/installed
	.venv/bin/edge-emotion demo

test: .venv/installed
	.venv/bin/pytest

# mypy runs beside PyTorch, so that it checks the training code too.
lint: .venv/installed .venv-training/installed
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/lint-imports
	.venv/bin/shellcheck flash.sh .ci/*
	.venv-training/bin/mypy

test-training: .venv-training/installed
	.venv-training/bin/pytest training/tests

benchmark: .venv/installed .venv-peers/installed
	.venv/bin/python -m benchmarks.compare
	.venv/bin/python -m benchmarks.commands
	.venv-peers/bin/python -m benchmarks.eye_error

soak: .venv/installed
	.venv/bin/python -m benchmarks.soak

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable '.[report,study,test,lint]'
	touch $@

.venv-training/installed: pyproject.toml training/requirements.txt
	$(PYTHON) -m venv .venv-training
	.venv-training/bin/pip install --quiet --editable . --requirement training/requirements.txt
	touch $@

# fer's own requirements would add PyTorch, for a face detector that is not used here.
.venv-peers/installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet --requirement benchmarks/peers.txt
	.venv-peers/bin/pip install --quiet --no-deps fer==25.10.3
	touch $@

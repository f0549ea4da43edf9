PYTHON_VERSION := $(shell cat .python-version)
PYTHON ?= python$(PYTHON_VERSION)
# The last MediaPipe that carries its own models has no build for Python 3.13 or later.
PEERS_PYTHON ?= python3.11
UV := .venv-uv/bin/uv
INSTALL = $(UV) pip install --quiet --upgrade --python $(@D)
.PHONY: demo test lint test-training board scoreboard benchmark soak

demo: .venv/installed
	.venv/bin/edge-emotion demo

test: .venv/installed
	.venv/bin/pytest --numprocesses=logical --maxprocesses=4 --dist=worksteal

# mypy runs beside PyTorch, so that it checks the training code too.
lint: .venv/installed .venv-training/installed
	.venv/bin/ruff check
	.venv/bin/ruff format --check
	.venv/bin/lint-imports
	.venv/bin/shellcheck flash.sh .ci/*
	.venv-training/bin/mypy

test-training: .venv-training/installed
	.venv-training/bin/pytest training/tests

board: .venv/installed
	.ci/board tests/system/first_day.py tests/system/flashing.py

scoreboard: .venv-training/installed .venv-peers/installed
	.venv-training/bin/python -m training scoreboard

benchmark: .venv/installed .venv-peers/installed
	.venv/bin/python -m benchmarks.compare
	.venv/bin/python -m benchmarks.commands
	.venv-peers/bin/python -m benchmarks.eye_error

soak: .venv/installed
	.venv/bin/python -m benchmarks.soak

# uv resolves the training environment, where pip backtracks into a source build that fails.
$(UV):
	@$(PYTHON) -c '' 2>/dev/null || { echo "$(PYTHON) is missing, and LiteRT has no build for a later Python: get it with 'uv python install $(PYTHON_VERSION)', from your package manager or from python.org." >&2; exit 1; }
	$(PYTHON) -m venv .venv-uv
	.venv-uv/bin/pip install --quiet uv

.venv/installed: pyproject.toml .python-version | $(UV)
	$(PYTHON) -m venv --upgrade-deps .venv >/dev/null
	$(INSTALL) --editable '.[report,study,test,lint]'
	touch $@

# litert-torch holds typing-extensions back, and the newest pydantic for that has no wheel on 3.14.
.venv-training/installed: pyproject.toml .python-version training/requirements.txt | $(UV)
	$(PYTHON) -m venv .venv-training
	$(INSTALL) --only-binary pydantic-core --editable '.[mqtt,report,study]' \
		--requirement training/requirements.txt
	touch $@

# fer's own requirements would add PyTorch, for a face detector that is not used here.
.venv-peers/installed: benchmarks/peers.txt | $(UV)
	$(PEERS_PYTHON) -m venv .venv-peers
	$(INSTALL) --requirement benchmarks/peers.txt
	$(INSTALL) --no-deps fer
	touch $@

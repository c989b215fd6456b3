PYTHON ?= $(shell cat .python-version)
UV := $(or $(shell command -v uv),.uv/bin/uv)
VENV ?= .venv
BIN := $(VENV)/bin
READY := $(VENV)/.ready
EXPERIMENTS := $(sort $(basename $(notdir $(wildcard conf/experiment/*.yaml))))

# uv compiles no bytecode, and without it every process would spend 20 s on its imports.
unexport PYTHONDONTWRITEBYTECODE
# glibc would hand each step's large tensors back to the system, and training would spend a sixth of its time on new pages.
export MALLOC_TOP_PAD_ ?= 268435456
export MALLOC_MMAP_THRESHOLD_ ?= 33554432

.PHONY: help install test lint speed report reproduce $(addprefix reproduce-,$(EXPERIMENTS))

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-16s %s\n", $$1, $$2}' Makefile
	@echo "make reproduce-NAME   One of: $(EXPERIMENTS)"
	@echo "ARGS='...' passes Hydra overrides and options, as in ARGS='seed=100 --out DIR'"

install: $(READY) ## Build .venv (the other targets do so when needed)

.uv/bin/uv:
	python3 -m venv .uv
	.uv/bin/pip install uv

$(READY): pyproject.toml .python-version | $(UV)
	$(UV) venv --clear --python $(PYTHON) $(VENV)
	$(UV) pip install --python $(VENV) -e '.[dev]'
	touch $@

test: $(READY) ## Run the tests, with every experiment at smoke size
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist worksteal $(ARGS)

lint: $(READY) ## Run ruff and the type checker
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/ty check --python $(VENV)

reproduce: $(READY) ## Regenerate every table and figure, and the scorecard
	@$(BIN)/dsreg reproduce all $(ARGS)

$(addprefix reproduce-,$(EXPERIMENTS)): reproduce-%: $(READY)
	@$(BIN)/dsreg reproduce $* $(ARGS)

report: $(READY) ## Redraw the tables, figures and scorecard from stored rows
	@$(BIN)/dsreg report $(ARGS)

speed: $(READY) ## Time the solver, its peers and each interface
	@$(BIN)/python -m dsreg.experiments.speed $(ARGS)

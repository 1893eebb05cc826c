BUILD ?= build
PREFIX ?= /usr/local
CMAKE_FLAGS ?=
PYTEST_FLAGS ?=
# The distribution's Python is the one that has its pytest package.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)
SHELL := bash -o pipefail
# The linker warns that name lookup in a static program loads modules; app/sources/network.c prevents it.
QUIETLY := sed -e '/in statically linked applications/d' -e '/ld: .*: in function/d'
JOBS := $(shell nproc)
OTHER := $(if $(filter aarch64,$(shell uname -m)),x86_64,aarch64)
# Takes a build folder, and perhaps targets.
build = cmake --build $(1) -j $(JOBS) $(if $(2),--target $(2)) -- --no-print-directory -s 2>&1 | $(QUIETLY)

PYTEST = HOTSTACK_BUILD=$(BUILD) $(PYTHON) -m pytest $(PYTEST_FLAGS)

.PHONY: all deps jdks demo test-programs test test-quick test-arm64 test-cluster fuzz soak sweep incidents bench lint format install package clean
all:
	@cmake -S . -B $(BUILD) $(CMAKE_FLAGS) >/dev/null
	@$(call build,$(BUILD))

deps:
	@scripts/install-packages build test incidents
	@scripts/unpack-sshd

jdks:
	@scripts/install-jdks

demo:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory all
	@scripts/demo $(BUILD)

test-programs: deps
	@$(MAKE) --no-print-directory all
	@cmake --build $(BUILD) -j $(JOBS) --target test-programs -- --no-print-directory -s

test: test-programs
	$(BUILD)/tests/unit-tests
	$(PYTEST) -n $$(($(JOBS) + 1)) tests

# The unit tests, and the other tests that need no JDK. It installs none, and uses none that is there.
test-quick: export HOTSTACK_JDKS :=
test-quick: deps
	@$(MAKE) --no-print-directory all
	@cmake --build $(BUILD) -j $(JOBS) --target quick-test-programs -- --no-print-directory -s
	$(BUILD)/tests/unit-tests
	unset HOTSTACK_STRICT; $(PYTEST) -n $(JOBS) -rfE tests

# On x86-64: the arm64 build, on an emulated machine. ARM64_PART=short takes one JDK and one boot.
test-arm64: test-programs
	@scripts/cross-build aarch64 $(BUILD)/aarch64 $(CMAKE_FLAGS)
	@$(call build,$(BUILD)/aarch64,hotstack test-programs)
	scripts/test-arm64 $(BUILD) $(ARM64_PART)

# The tests of pods on a real Kubernetes, whose node is an emulated machine. It needs micromamba.
test-cluster: export HOTSTACK_CLUSTER := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/hotstack/cluster
test-cluster: test-programs
	@scripts/cluster-guest setup $(HOTSTACK_CLUSTER)
	HOTSTACK_PATIENCE=10 $(PYTEST) tests/test_pods.py

# A short seeded run; or FUZZ_SECONDS for each target.
fuzz: test-programs
	@scripts/install-packages fuzz
	@cmake -S . -B $(BUILD)/fuzz -DCMAKE_C_COMPILER=clang -DHOTSTACK_FUZZ=ON >/dev/null
	@cmake --build $(BUILD)/fuzz -j $(JOBS) --target fuzzers -- --no-print-directory -s
	$(PYTEST) -n $(JOBS) -rP tests/fuzzing.py

# 10,000 dumps over all JDKs; or SOAK_DUMPS.
soak: test-programs
	$(PYTEST) -s tests/soak.py

# 500 draws over every JDK that can be fetched; or SWEEP_DRAWS, from SWEEP_SEED on, on SWEEP_JDK.
sweep: test-programs
	@scripts/install-packages sweep
	@$(if $(SWEEP_JDK),true,scripts/install-jdks all)
	$(PYTEST) -n $(JOBS) tests/sweep.py

# Staged incidents and healthy JVMs; INCIDENT_FLAGS=--help lists the choices.
incidents:
	@$(MAKE) --no-print-directory deps all
	$(PYTHON) tests/incidents/score.py $(BUILD) $(INCIDENT_FLAGS)

bench:
	@scripts/install-packages build bench
	@$(MAKE) --no-print-directory all
	@cmake --build $(BUILD) --target floor -- --no-print-directory -s
	$(PYTHON) bench/bench.py $(BUILD) $(BENCH_FLAGS)

lint:
	@scripts/install-packages build test lint
	@$(MAKE) --no-print-directory all
	scripts/lint $(BUILD)

format:
	clang-format -i $$(git ls-files -co --exclude-standard '*.c' '*.h' '*.java' '*.js')
	$(PYTHON) -m black -q .

install: all
	DESTDIR='$(DESTDIR)' cmake --install $(BUILD) --prefix '$(PREFIX)'

package:
	@scripts/install-packages build
	@$(MAKE) --no-print-directory all
	@rm -rf $(BUILD)/package
	@packaging/make-package $(BUILD)
	@# Where no cross build can be had, this machine's files are still made.
	@if scripts/cross-build $(OTHER) $(BUILD)/$(OTHER) $(CMAKE_FLAGS); then \
	    $(call build,$(BUILD)/$(OTHER)) && packaging/make-package $(BUILD)/$(OTHER) $(BUILD)/package; \
	else [[ $$? == 3 ]]; fi
	@packaging/make-bundles $(BUILD)/package
	@ls $(BUILD)/package/*

clean:
	rm -rf $(BUILD)

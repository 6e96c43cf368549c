# The Makefile's targets that check the project: tests, sanitizers, fuzzing, lint and benchmarks.

.PHONY: test unit spec sanitize sanitize-threads collide fuzz fuzzers lint format bench

UNITS ?= $(patsubst tests/unit/%_test.c,%,$(wildcard tests/unit/*_test.c))
UNIT_PROGRAMS = $(UNITS:%=$(BUILD)/tests/%_test)
UNIT_HELPERS := $(call objects,$(filter-out %_test.c,$(wildcard tests/unit/*.c)))
SPECS ?= tests/spec
SECONDS_TO_FUZZ ?= 600
DATA ?= ../shared/data

test: unit spec ## Run the tests; UNITS and SPECS choose among them

unit: $(UNIT_PROGRAMS)
	@for program in $^; do \
	  $$program >$$program.log 2>&1 || { cat $$program.log; echo "$$program failed"; exit 1; }; \
	  echo "$$program: $$(sed -n 's/^\[  PASSED  \] \([0-9]*\).*/\1/p' $$program.log | xargs) passed"; \
	done

spec: all
	ENGINE=$(BUILD)/engine LUA='$(LUA)' CC='$(CC)' HOST_CFLAGS='$(CFLAGS)' \
	  $(LUA) tools/busted.lua $(BUSTED_FLAGS) $(SPECS)

# Unit tests may call internal functions, so they link the objects before they are sealed.
$(BUILD)/internal.a: $(LIBRARY_OBJECTS) $(UNIT_HELPERS)
	rm -f $@ && $(AR) qcs $@ $^

$(BUILD)/tests/%: $(BUILD)/objects/tests/unit/%.o $(BUILD)/internal.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(SEALED) $(LIBS) $(CMOCKA_FLAGS)

.PRECIOUS: $(BUILD)/objects/%.o

# ---- The same tests on other builds. A spec's tags say which of them it suits. ----

CHECKED := -O1 -g -fno-omit-frame-pointer -fno-sanitize-recover=all
THREADED_UNITS = $(patsubst tests/unit/%_test.c,%,$(shell grep -l thread tests/unit/*_test.c))

sanitize: ## Run the tests under AddressSanitizer and UndefinedBehaviorSanitizer
	ASAN_OPTIONS=allocator_may_return_null=1:exitcode=99 UBSAN_OPTIONS=print_stacktrace=1:exitcode=99 \
	  $(MAKE) test BUILD=build-address CFLAGS='$(CHECKED) -fsanitize=address,undefined' \
	  BUSTED_FLAGS=--exclude-tags=plain

sanitize-threads: ## Run the threaded tests under ThreadSanitizer
	TSAN_OPTIONS=allocator_may_return_null=1:atexit_sleep_ms=0:halt_on_error=1 \
	  $(MAKE) test BUILD=build-threads CFLAGS='$(CHECKED) -fsanitize=thread' \
	  UNITS='$(THREADED_UNITS)' BUSTED_FLAGS='--tags=threads --exclude-tags=plain'

collide: ## Run the small tests with a hash that always collides
	$(MAKE) test BUILD=build-collide CPPFLAGS=-DHASH_ALWAYS_COLLIDES BUSTED_FLAGS=--tags=collide

# ---- Fuzzing ----

FUZZERS ?= $(patsubst tests/fuzz/%_fuzz.c,%,$(wildcard tests/fuzz/*_fuzz.c))

fuzz: ## Run each libFuzzer target for SECONDS_TO_FUZZ; FUZZERS chooses among them
	$(MAKE) fuzzers BUILD=build-fuzz CC=clang \
	  CFLAGS='$(CHECKED) -fsanitize=fuzzer-no-link,address,undefined'
	tests/fuzz/run build-fuzz '$(or $(FUZZ_FLAGS),-max_total_time=$(SECONDS_TO_FUZZ))' $(FUZZERS)

fuzzers: $(FUZZERS:%=$(BUILD)/fuzz/%_fuzz)

$(BUILD)/fuzz/%: $(BUILD)/objects/tests/fuzz/%.o $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(SEALED) $(LIBS)

# ---- Lint and benchmarks ----

lint: ## Check format and style, and compile with warnings as errors; FILES chooses among them
	CC='$(CC)' FLAGS='$(INTERNAL)' tools/lint $(FILES)

format: ## Format the C and the Lua in place
	tools/lint --format $(FILES)

BENCH_PROGRAMS := $(patsubst tests/bench/%.c,$(BUILD)/bench/%,$(wildcard tests/bench/*.c))

bench: all $(BENCH_PROGRAMS) ## Measure each figure against its target; SECTIONS chooses among them
	ENGINE=$(BUILD)/engine tests/bench/run --data '$(DATA)' $(SECTIONS)

$(BUILD)/bench/%: $(BUILD)/objects/tests/bench/%.o $(BUILD)/puzzle_engine.o
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS)

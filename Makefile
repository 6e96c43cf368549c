BUILD ?= build
CFLAGS ?= -O2 -g
LUA ?= lua5.4
LUA_CFLAGS ?= $(shell pkg-config --cflags lua5.4)
LUA_LIBS ?= $(shell pkg-config --libs lua5.4-lpeg lua5.4)

WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wstrict-prototypes -Wmissing-prototypes -Wvla
FLAGS := -std=c11 -D_GNU_SOURCE -fPIC -fvisibility=hidden -pthread $(WARNINGS) -Iengine/include
INTERNAL := -Iengine $(LUA_CFLAGS)
LIBS := $(LUA_LIBS) -lm -ldl -pthread

LIBRARY_SOURCES := $(filter-out engine/cli/%,$(wildcard engine/*/*.c))
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=$(BUILD)/%.o) $(BUILD)/embedded.o
COMMAND_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard engine/cli/*.c puzzles/native/*.c))
EMBEDDED := $(sort $(shell find scripts -type f 2>/dev/null)) engine/include/puzzle_rules.h

all: $(BUILD)/engine

$(BUILD)/engine: $(COMMAND_OBJECTS) $(LIBRARY_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(FLAGS) $(INTERNAL) $(CFLAGS) -MMD -c -o $@ $<

$(BUILD)/puzzles/native/%.o: FLAGS += -DPZ_RULES_NAME=$(basename $(@F))_rules

$(BUILD)/embedded.c: tools/embed.lua $(EMBEDDED)
	@mkdir -p $(@D)
	$(LUA) tools/embed.lua $@ $(EMBEDDED)

$(BUILD)/embedded.o: $(BUILD)/embedded.c
	$(CC) $(FLAGS) $(INTERNAL) -c -o $@ $<

-include $(LIBRARY_OBJECTS:.o=.d) $(COMMAND_OBJECTS:.o=.d)

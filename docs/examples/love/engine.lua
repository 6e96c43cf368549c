-- The few calls that the game needs, through LuaJIT's FFI. The puzzle's rules run in the library's
-- own Lua 5.4, beside the game's LuaJIT.
local ffi = require "ffi"

ffi.cdef [[
typedef struct pz_engine pz_engine;
typedef struct pz_puzzle pz_puzzle;
typedef struct pz_case pz_case;
typedef struct pz_state pz_state;
typedef struct { int outcome, limit; int64_t distance; const char *move; } pz_advice;

int pz_engine_new(const void *options, pz_engine **engine);
void pz_engine_free(pz_engine *engine);
const char *pz_engine_error(const pz_engine *engine);
void pz_engine_set_memory_limit(pz_engine *engine, size_t bytes);
int pz_puzzle_load_file(pz_engine *engine, const char *path, pz_puzzle **puzzle);
int pz_case_from_text(pz_puzzle *puzzle, const char *text, size_t length, pz_case **level);
void pz_case_free(pz_case *level);
int pz_case_start(pz_case *level, pz_state **state);
int pz_state_copy(const pz_state *state, pz_state **copy);
void pz_state_free(pz_state *state);
int pz_state_apply(pz_state *state, const char *move);
int pz_state_is_goal(pz_state *state, bool *goal);
int pz_state_show(pz_state *state, const char **text);
int pz_hint(const pz_state *state, const void *options, double seconds, const pz_advice **advice);
]]

local library = ffi.load "libpuzzle_engine.so.0"
local OUTCOMES = { [0] = "running", "solved", "unsolvable", "limit", "cancelled", "failed" }
local engine, handle = {}, nil

--- Calls a function whose last argument receives a value of this type, and returns the value.
local function make(type, call)
  local made = ffi.new(type .. "[1]")
  if call(made) ~= 0 then error(ffi.string(library.pz_engine_error(handle))) end
  return made[0]
end

function engine.load(path)
  handle = make("pz_engine *", function(made) return library.pz_engine_new(nil, made) end)
  library.pz_engine_set_memory_limit(handle, 256 * 2 ^ 20)
  return make(
    "pz_puzzle *",
    function(made) return library.pz_puzzle_load_file(handle, path, made) end
  )
end

function engine.close() library.pz_engine_free(handle) end

function engine.level(puzzle, text)
  return make(
    "pz_case *",
    function(made) return library.pz_case_from_text(puzzle, text, #text, made) end
  )
end

function engine.start(level)
  return make("pz_state *", function(made) return library.pz_case_start(level, made) end)
end

--- The position after a move; nil if the move is illegal.
function engine.after(state, move)
  local copy = make("pz_state *", function(made) return library.pz_state_copy(state, made) end)
  if library.pz_state_apply(copy, move) == 0 then return copy end
  library.pz_state_free(copy)
end

function engine.is_goal(state)
  return make("bool", function(made) return library.pz_state_is_goal(state, made) end)
end

function engine.show(state)
  return ffi.string(
    make("const char *", function(made) return library.pz_state_show(state, made) end)
  )
end

--- Works for about `seconds`, and returns the outcome; if solved, also the move and the distance.
function engine.hint(state, seconds)
  local advice = make(
    "const pz_advice *",
    function(made) return library.pz_hint(state, nil, seconds, made) end
  )
  return OUTCOMES[advice.outcome],
    advice.move ~= nil and ffi.string(advice.move),
    tonumber(advice.distance)
end

engine.free_level, engine.free_state = library.pz_case_free, library.pz_state_free

return engine

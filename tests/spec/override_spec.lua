-- Overrides in C: what they can read, what they serve, and when they are set aside.
local support = require "support"

local PUZZLE = [[
local field, read = require "puzzle.field", require "puzzle.read"
local stride = require "stride"
local function setup(case)
  local board = { name = "line", open = { [0] = true, true, false, 1, 1, 1 } }
  local function is_open(cell) return board.open[cell] end
  return {
    state = { cell = field.range(0, 5) },
    start = { cell = 0 },
    goal = function(here) return here.cell == case end,
    moves = function(here, move)
      for step = 1, stride do
        if is_open(here.cell + step) then move("lua").cell = here.cell + step end
      end
    end,
  }
end
return { name = "hop", case = read.integer(), setup = setup }
]]

-- It labels its moves otherwise, so that the answer shows who made them. It leaves cell 3 to Lua.
local OVERRIDE = [[
#include "puzzle_rules.h"
#include <string.h>
typedef struct { const pz_field *cell; const int64_t *open; int64_t stride; } board;
static size_t moves(pz_call *call, const pz_word *states, size_t count, pz_successors *out) {
  const board *b = call->data;
  for (size_t i = 0; i < count; i++) {
    int64_t cell = pz_get(states + i, b->cell, 0);
    if (cell == 3 || !pz_has_room(out, 2)) return i;
    for (int64_t step = 1; step <= b->stride; step++)
      if (b->open[cell + step]) pz_put(pz_move(out, states, i, 1, "C", 1), b->cell, 0, cell + step);
  }
  return count;
}
static const void *bind(pz_binding *binding, pz_hooks *hooks) {
  board *b = binding->allocate(binding, sizeof *b);
  int64_t target, missing;
  const char *name = binding->text(binding, "board.name", NULL);
  if (!b || !name || strcmp(name, "line") != 0) return NULL;
  if (binding->integer(binding, "board.name", &missing)) return NULL;
  if (binding->integer(binding, "no.such.path", &missing)) return NULL;
  if (!binding->integer(binding, "case", &target) || target == 1) return NULL;
  b->cell = binding->field(binding, "cell");
  b->open = binding->integers(binding, "board.open", 0, 8);
  hooks->moves = moves;
  return b->cell && b->open && binding->integer(binding, "stride", &b->stride) ? b : NULL;
}
PZ_EXPORT_RULES const pz_rules PZ_RULES_NAME = {VERSION, "hop", FINGERPRINT, false, bind};
]]

describe("an override", function()
  local folder, object

  local function build(fingerprint, version)
    local source = support.file("hop.c", OVERRIDE)
    local line = [[%s -shared -fPIC -Iengine/include -DFINGERPRINT='"%s"' -DVERSION=%s -o %s.so %s]]
    local built = support.shell(
      line:format(support.cc, fingerprint, version or "PZ_RULES_VERSION", source, source)
    )
    assert.equal(0, built.code, built.stderr)
    return source .. ".so"
  end

  local function run(native, input, flags)
    return support.run({ "--native", native, flags or {}, folder .. "/hop.lua" }, input)
  end

  local function restore()
    support.write(folder .. "/hop.lua", PUZZLE)
    support.write(folder .. "/stride.lua", "return 2")
  end

  setup(function()
    folder = support.folder()
    restore()
    object = build(run(build "unknown", "5").stderr:match "fingerprint is now (%x+)")
  end)
  before_each(restore)

  it("serves the hooks, states and cases that it takes, and Lua the rest", function()
    local result = run(object, "5 1")
    assert.same({ "C C lua\nlua\n", "" }, { result.stdout, result.stderr })
    assert.equal("lua lua lua\n", run(object, "5", { "--rules", "lua" }).stdout)
  end)

  it("outlasts changes to comments, layout and line ends", function()
    local edited = "\u{FEFF}--[==[ A ]] note. ]==]"
      .. PUZZLE:gsub("\n", " -- A remark.\r\n\t"):gsub(" = ", "=")
    support.write(folder .. "/hop.lua", edited)
    assert.equal("C C lua\n", run(object, "5", { "--rules", "c" }).stdout)
  end)

  local EDITS = {
    ["its code"] = { "hop.lua", (PUZZLE:gsub("step = 1", "step = 2")), "unsolvable" },
    ["a string"] = { "hop.lua", (PUZZLE:gsub('"lua"', '"-- "')), "--  --  -- " },
    ["a required file"] = { "stride.lua", "return 5", "lua" },
  }
  for name, edit in pairs(EDITS) do
    it("is set aside, with one notice, after a change to " .. name, function()
      support.write(folder .. "/" .. edit[1], edit[2])
      local result = run(object, "5 5")
      assert.same({ edit[3], edit[3] }, result.lines)
      assert.equal(1, #support.lines(result.stderr))
      assert.matches("hop.lua: the C override is set aside", result.stderr)
      assert.equal(2, run(object, "5", { "--rules", "c" }).code)
    end)
  end

  it("is an error under --rules c where it declines or is missing", function()
    assert.matches("does not serve this case", run(object, "1", { "--rules", "c" }).stderr)
    local result = support.run({ "--rules", "c", folder .. "/hop.lua" }, "5")
    assert.matches("no C override", result.stderr)
    assert.equal(2, result.code)
  end)

  it("is refused if it is for another version, or no shared object", function()
    for _, native in ipairs { build("x", "99"), folder .. "/hop.lua", folder .. "/none.so" } do
      local result = run(native, "5")
      assert.same({ 2, "" }, { result.code, result.stdout })
      assert.matches(native, result.stderr, 1, true)
    end
  end)
end)

-- Pattern databases of real puzzles, and their files in the cache.
local support = require "support"

local SMALL_BOARD = "--set rows=3 --set columns=3 "
local CASES = {
  { "fifteen", SMALL_BOARD, "8 6 7 2 5 4 3 0 1", 31 },
  { "cube", "", "R U2 F' R2 U", 5 },
  { "hanoi", "", "7 4", 25 },
}

local function solve(arguments, input, cache, code)
  local flags = "--algorithm astar --heuristic tables "
  return support.solve(flags .. arguments, { stdin = input, cache = cache }, code)[1]
end

--- A line for each table, which changes if its file is written again.
local function tables_in(cache)
  return support.shell("ls -i " .. cache .. "/puzzle-engine/*.tables").lines
end

describe("pattern databases", function()
  for _, case in ipairs(CASES) do
    local name, options, input, cost = table.unpack(case)
    it("are cached for " .. name .. ", and rebuilt when damaged #threads", function()
      local cache, arguments = support.folder(), options .. "--rules compiled " .. name
      local cold = solve(arguments, input, cache)
      local files = tables_in(cache)
      assert.same({ cost, 1 }, { cold.cost, #files })
      assert.same(cold.moves, solve(arguments, input, cache).moves)
      assert.same(files, tables_in(cache))

      local path = files[1]:match "/.*"
      local whole = support.read(path)
      support.write(path, whole:sub(1, 64) .. ("\200"):rep(#whole - 64))
      assert.same(cold.moves, solve(arguments, input, cache).moves)
      assert.is_true(whole == support.read(path))
    end)
  end

  it("are rebuilt for an edited rule, and for another goal", function()
    local cache, source = support.folder(), support.read "puzzles/fifteen.lua"
    local path = support.file("sliding.lua", source)
    local board = "3 1 2 4 5 0 6 7 8"
    local function agrees_with_bfs(options, tables)
      local plain = support.solve("--algorithm bfs " .. SMALL_BOARD .. options .. path, board)[1]
      local found = solve(SMALL_BOARD .. options .. path, board, cache)
      assert.same({ "solved", plain.cost, tables }, { found.status, found.cost, #tables_in(cache) })
      return found.cost
    end
    local before = agrees_with_bfs("", 1)
    agrees_with_bfs("--set goal=blank-first ", 2)
    local wrapping = [[%0
      if column[blank] == 1 then slide(here, move "L", blank + columns - 1) end
      if column[blank] == columns then slide(here, move "R", blank - columns + 1) end]]
    source = source:gsub("local blank = here.blank\n", wrapping)
    support.write(
      path,
      (source:gsub("\n *heuristic = [^\n]*", ""):gsub("\n *symmetries = [^\n]*", ""))
    )
    assert.is_true(agrees_with_bfs("", 3) < before)
  end)

  it("are built within the time limit", function()
    local arguments = "--rules lua --time-limit 0.05 fifteen"
    local stopped = solve(arguments, "13 6 8 12 15 14 0 10 11 7 4 5 9 1 3 2", support.folder(), 3)
    assert.equal("time", stopped.limit)
  end)
end)

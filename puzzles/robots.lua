-- Robots on Ice. Count the tours from (0,0) to (0,1) that meet three checkpoints on time.
local bits, field = require "puzzle.bits", require "puzzle.field"
local grid, read = require "puzzle.grid", require "puzzle.read"

---@param input Input
local function read_case(input)
  local rows = input:integer(2, 32, "a number of rows")
  local case = { rows = rows, columns = input:integer(2, 64 // rows, "a number of columns") }
  for i = 1, 3 do
    local row = input:integer(0, rows - 1, "a row")
    case[i] = row * case.columns + input:integer(0, case.columns - 1, "a column")
  end
  return case
end

---@param case { rows: integer, columns: integer, [integer]: integer }
---@return Rules
local function setup(case)
  local columns, size = case.columns, case.rows * case.columns
  local sides = bits.sides(case.rows, columns)
  local ways = { [-columns] = "u", [columns] = "d", [-1] = "l", "r" }
  local allowed = {} -- At each step: the cells just far enough from each checkpoint, and the end.
  for i, checkpoint in ipairs { case[1], case[2], case[3], 1 } do
    local due, cells = i * size // 4, 1 << checkpoint
    for wait = 0, size do
      for step = due - wait, due + wait, math.max(2 * wait, 1) do
        if step >= 1 then allowed[step] = (allowed[step] or -1) & cells end
      end
      local west, east, north, south = sides(cells)
      cells = (west | east | north | south) & ~(1 << checkpoint)
    end
  end
  return {
    state = { open = field.bits(64), cell = field.range(0, 63), step = field.range(1, 64) },
    start = { open = bits.first(size) - 1, cell = 0, step = 1 },
    goal = { step = size },
    count = true,
    max_cost = allowed[1] & 1 == 0 and -1 or nil, -- The start itself may break the schedule.
    moves = function(here, move)
      local open = here.open
      local west, east, north, south = sides(open)
      local left, right, up, down = sides(1 << here.cell)
      local choices = (left | right | up | down) & open & allowed[here.step + 1]
      -- A cell with one way out, unless it is the end, has to be entered now.
      local dead_ends = open & ~(west & east | north & south | (west | east) & (north | south) | 2)
      if dead_ends & dead_ends - 1 ~= 0 then return end
      if dead_ends ~= 0 then choices = choices & dead_ends end
      -- A cell would split the open ones if it is a corridor, or the only way round a corner.
      local north_west, north_east = sides(north)
      local south_west, south_east = sides(south)
      local splits = west & east & ~(north | south) | north & south & ~(west | east)
      splits = splits | west & (north & ~north_west | south & ~south_west)
      splits = splits | east & (north & ~north_east | south & ~south_east)
      for cell in bits.each(choices & ~splits) do
        local there = move(cell)
        there.open, there.cell, there.step = open ~ 1 << cell, cell, here.step + 1
      end
    end,
    spell = function(cell, here) return ways[cell - here.cell] end,
    show = function(here)
      local function open(at) return at - 1 == here.cell and "@" or here.open >> at - 1 & 1 end
      return grid.tabulate(case.rows, columns, open, { [0] = "#", "." })
    end,
  }
end

---@type Puzzle
return {
  name = "robots",
  about = "Robots on Ice: counts the tours of a board that meet three checkpoints on time",
  case = read.case(read_case, { ending = "0 0" }),
  setup = setup,
  answer = function(result) return ("Case %d: %s"):format(result.number, result.count) end,
  legend = { ["@"] = "player" },
  examples = {
    { input = "3 6  2 1 2 4 0 4", count = 2 },
    { input = "4 3  2 0 3 2 0 2", count = 0 },
  },
}

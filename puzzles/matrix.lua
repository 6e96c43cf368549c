-- Shortest Path in Binary Matrix (LeetCode 1091): from corner to corner over zeros, in eight ways.
local field, grid, read = require "puzzle.field", require "puzzle.grid", require "puzzle.read"

local WAYS, OPEN = grid.WAYS, ("0"):byte()

---@param rows Rows
---@return Rules
local function setup(rows)
  local matrix = grid.new(rows, "1")
  local cells, steps = matrix.cells, matrix.steps
  local first, last = matrix:cell(1, 1), matrix:cell(matrix.rows, matrix.columns)
  return {
    state = { cell = field.range(1, matrix.size) },
    start = { cell = first },
    goal = { cell = last },
    moves = function(here, move)
      for way = 1, 8 do
        local cell = here.cell + steps[way]
        if cells:byte(cell) == OPEN then move(WAYS[way]).cell = cell end
      end
    end,
    heuristic = function(here) -- The Chebyshev distance: a diagonal step gains a row and a column.
      local row, column = matrix:place(here.cell)
      return math.max(matrix.rows - row, matrix.columns - column)
    end,
    max_cost = cells:byte(first) ~= OPEN and -1 or nil, -- No path from a blocked corner counts.
    unsolvable = cells:byte(first) ~= OPEN or cells:byte(last) ~= OPEN,
    reversible = true,
    show = function(here) return matrix:draw { [here.cell] = "@" } end,
  }
end

---@type Puzzle
return {
  name = "matrix",
  about = "A grid of 0 and 1: prints the cells on a shortest path of zeros, or -1",
  case = read.grid { symbols = "01", limit = 20000 },
  setup = setup,
  answer = function(result) return result.solved and result.cost + 1 or -1 end,
  legend = { ["0"] = "floor", ["1"] = "wall", ["@"] = "player" },
  examples = {
    { input = "[[0,1],[1,0]]", answer = "2" },
    { input = "[[0,0,0],[1,1,0],[1,1,0]]", answer = "4" },
    { input = "[[1]]", unsolvable = true },
  },
}

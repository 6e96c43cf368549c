-- Counts a knight's open tours from the corner of a board. A case is its rows and columns.
local field, lpeg = require "puzzle.field", require "lpeg"

local number = lpeg.S " \t" ^ 0 * (lpeg.R "09" ^ 1 / tonumber)

-- stylua: ignore
local JUMPS = {
  { 1, 2 }, { 2, 1 }, { 2, -1 }, { 1, -2 }, { -1, -2 }, { -2, -1 }, { -2, 1 }, { -1, 2 },
}

local Board = {}
Board.__index = Board

function Board:square(row, column) return (row - 1) * self.columns + column end

function Board:place(square)
  return (square - 1) // self.columns + 1, (square - 1) % self.columns + 1
end

function Board:jumps(square)
  local row, column = self:place(square)
  local found = {}
  for _, jump in ipairs(JUMPS) do
    local down, right = table.unpack(jump)
    local r, c = row + down, column + right
    if r >= 1 and r <= self.rows and c >= 1 and c <= self.columns then
      found[#found + 1] = { square = self:square(r, c), row = r, column = c }
    end
  end
  return found
end

local function setup(case)
  local board = setmetatable({ rows = case[1], columns = case[2] }, Board)
  local size = board.rows * board.columns

  local function reach(square, visited, seen)
    seen[square] = true
    local count = 1
    for _, to in ipairs(board:jumps(square)) do
      if not visited[to.square] and not seen[to.square] then
        count = count + reach(to.square, visited, seen)
      end
    end
    return count
  end

  return {
    state = { square = field.range(1, size), visited = field.set(1, size) },
    start = { square = 1, visited = { 1 } },
    count = true,
    moves = function(here, move)
      for _, to in ipairs(board:jumps(here.square)) do
        if not here.visited[to.square] then
          local there = move(string.char(96 + to.column) .. to.row)
          there.square = to.square
          there.visited[to.square] = true
        end
      end
    end,
    goal = function(here) return #here.visited == size end,
    prune = function(here)
      local left = size - #here.visited
      return reach(here.square, here.visited, {}) - 1 < left
    end,
  }
end

return {
  name = "knight",
  case = lpeg.Ct(number * number),
  setup = setup,
  examples = { { input = "3 4", count = 2 }, { input = "5 5", count = 304 } },
}

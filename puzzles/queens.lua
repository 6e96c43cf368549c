-- Count the ways to put N queens on an N by N board so that none attacks another.
local bits, field, grid = require "puzzle.bits", require "puzzle.field", require "puzzle.grid"
local list, read = require "puzzle.list", require "puzzle.read"

---Puts a queen in the next row. The masks hold what is attacked in the row after the last queen.
---@param state Position
---@param column integer
---@param board integer A bit for each column.
local function attack(state, column, board)
  local queen = 1 << column - 1
  state.down = state.down | queen
  state.left = (state.left | queen) >> 1
  state.right = (state.right | queen) << 1 & board
end

---@param size integer
---@return Rules
local function setup(size)
  local board, attacked = bits.first(size), field.carried(field.bits(size))
  local mirrored = list.of(size, function(column) return size + 1 - column end)
  return {
    state = {
      queens = field.array(size, field.range(0, size)), -- The column in each row; 0 for none yet.
      rows = field.range(0, size),
      down = attacked,
      left = attacked,
      right = attacked,
    },
    start = { queens = list.of(size, 0), rows = 0 },
    goal = { rows = size },
    count = true,
    derive = function(state)
      state.down, state.left, state.right = 0, 0, 0
      for row = 1, state.rows do
        attack(state, state.queens[row], board)
      end
    end,
    moves = function(here, move)
      for bit in bits.each(board & ~(here.down | here.left | here.right)) do
        local there = move(bit + 1)
        there.queens[here.rows + 1], there.rows = bit + 1, here.rows + 1
        attack(there, bit + 1, board)
      end
    end,
    symmetries = { { queens = { values = mirrored } } },
    show = function(here)
      local function queen(at) return here.queens[(at - 1) // size + 1] == (at - 1) % size + 1 end
      return grid.tabulate(size, size, queen, { [true] = "Q", [false] = "." })
    end,
  }
end

---@type Puzzle
return {
  name = "queens",
  about = "N queens: prints the number of placements",
  case = read.integer(1, 32, "a number of queens"),
  setup = setup,
  legend = { Q = "disc" },
  examples = { { input = "6", count = 4 }, { input = "3", count = 0 } },
}

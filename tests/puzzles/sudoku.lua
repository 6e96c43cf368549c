-- Sudoku of any square size up to 9, as one word with dots for the blanks. Counts the solutions.
local field, read = require "puzzle.field", require "puzzle.read"

local function filter(items, keeps)
  local kept = {}
  for _, item in ipairs(items) do
    if keeps(item) then table.insert(kept, item) end
  end
  return kept
end

local function range(last)
  local at = 0
  return function()
    at = at + 1
    if at <= last then return at end
  end
end

local function setup(text)
  local side = math.floor(math.sqrt(#text))
  local box, digits, cells = math.floor(side ^ 0.5), {}, {}
  for digit in range(side) do
    digits[digit] = digit
  end
  for cell in range(#text) do
    cells[cell] = tonumber(text:sub(cell, cell)) or 0
  end

  local function candidates(board, cell)
    local row, column, used = math.floor((cell - 1) / side), (cell - 1) % side, {}
    local top, left = row - row % box, column - column % box
    for i = 0, side - 1 do
      used[board[row * side + i + 1]] = true
      used[board[i * side + column + 1]] = true
      used[board[(top + i // box) * side + left + i % box + 1]] = true
    end
    return filter(digits, function(digit) return not used[digit] end)
  end

  local function tightest(board)
    local blanks = {}
    for cell in range(#board) do
      if board[cell] == 0 then
        blanks[#blanks + 1] = { cell = cell, digits = candidates(board, cell) }
      end
    end
    table.sort(blanks, function(a, b) return #a.digits < #b.digits end)
    return blanks[1]
  end

  return {
    state = { cells = field.array(#cells, field.range(0, side)) },
    start = { cells = cells },
    count = true,
    moves = function(here, move)
      local blank = tightest(here.cells)
      for _, digit in ipairs(blank and blank.digits or {}) do
        move({ cell = blank.cell, digit = digit }).cells[blank.cell] = digit
      end
    end,
    goal = function(here) return not table.concat(here.cells):find "0" end,
  }
end

return {
  name = "sudoku",
  case = read.word "1-9.",
  setup = setup,
  examples = {
    { input = "................", count = 288 },
    { input = "1234............", count = 12 },
  },
}

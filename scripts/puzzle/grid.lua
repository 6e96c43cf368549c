-- Boards of square cells. A grid is one string, row after row, with a border all round it; a cell
-- is an index into that string, and a step in some direction adds a constant.
local fault, symbols = require "engine.fault", require "engine.symbols"

local grid = {}

---The names of the directions, in the order of a grid's `steps`.
grid.WAYS = { "u", "d", "l", "r", "ul", "ur", "dl", "dr" }

local WAYS = grid.WAYS

---@class Grid
---@field cells string `cells:byte(cell)` is the symbol in a cell.
---@field rows integer Without the border.
---@field columns integer Without the border.
---@field width integer From a cell to the one below it.
---@field size integer The last cell of the border.
---@field steps integer[] What each of grid.WAYS adds to a cell.
---@field locate (fun(row: integer, column: integer): integer)?
local Grid = {}
Grid.__index = Grid

---@param rows Rows|string[] Short ones are filled up with the border.
---@param border string? The symbol outside the rows; a space if nil.
---@return Grid
function grid.new(rows, border)
  border = border or " "
  local columns = 0
  for _, row in ipairs(rows) do
    columns = math.max(columns, #row)
  end
  local width = columns + 2
  local lines = { border:rep(width - 1) }
  for number, row in ipairs(rows) do
    lines[number + 1] = #row < columns and row .. border:rep(columns - #row) or row
  end
  lines[#lines + 1] = lines[1]
  local cells = table.concat(lines, border .. border)
  return setmetatable({
    cells = cells,
    rows = #rows,
    columns = columns,
    width = width,
    size = #cells,
    steps = { -width, width, -1, 1, -width - 1, 1 - width, width - 1, width + 1 },
    locate = rows.locate,
  }, Grid)
end

---@param row integer From 1.
---@param column integer From 1.
---@return integer
function Grid:cell(row, column) return row * self.width + column + 1 end

---@param cell integer
---@return integer row
---@return integer column
function Grid:place(cell) return (cell - 1) // self.width, (cell - 1) % self.width end

---@param cell integer
---@return boolean # False for the border.
function Grid:inside(cell)
  local row, column = self:place(cell)
  return row >= 1 and row <= self.rows and column >= 1 and column <= self.columns
end

---@param cell integer
---@return string
function Grid:at(cell) return self.cells:sub(cell, cell) end

---`for way, beside in board:neighbours(cell)` gives "u", "d", "l" and "r", each with its cell.
---@param cell integer
---@param count integer? 8 for the diagonals too.
---@return fun(): string?, integer
function Grid:neighbours(cell, count)
  local way, last = 0, count or 4
  return function()
    way = way + 1
    if way <= last then return WAYS[way], cell + self.steps[way] end
  end
end

---@param from integer
---@param to integer
---@return integer rows
---@return integer columns
function Grid:apart(from, to)
  local from_row, from_column = self:place(from)
  local to_row, to_column = self:place(to)
  return math.abs(from_row - to_row), math.abs(from_column - to_column)
end

---@param from integer
---@param to integer
---@return integer # The steps between two cells of an empty board, in four directions.
function Grid:manhattan(from, to)
  local rows, columns = self:apart(from, to)
  return rows + columns
end

---@param set string Symbols, such as "@" or "a-j".
---@return integer? # The first cell that holds one of them.
function Grid:find(set) return (self.cells:find(symbols.pattern[set])) end

---@param set string
---@return integer[] # The cells that hold one of the symbols, in order.
function Grid:find_all(set)
  local found = {}
  for cell in self.cells:gmatch("()" .. symbols.pattern[set]) do
    found[#found + 1] = cell
  end
  return found
end

---@param set string
---@return boolean[] # For every cell, whether it holds one of the symbols.
function Grid:where(set)
  local found = {}
  for cell = 1, self.size do
    found[cell] = false
  end
  for _, cell in ipairs(self:find_all(set)) do
    found[cell] = true
  end
  return found
end

---@param set string
---@return integer # The same as a mask, whose bit numbers are cells. For a `size` of up to 64.
function Grid:mask(set)
  local mask = 0
  for cell in self.cells:gmatch("()" .. symbols.pattern[set]) do
    mask = mask | 1 << cell
  end
  return mask
end

---Refuses the input at a cell.
---@param cell integer?  Nil for the beginning of the case.
---@param message string
function Grid:fail(cell, message)
  fault.raise(cell and self.locate and self.locate(self:place(cell)), message)
end

---@param marks table<integer, string>|(fun(cell: integer): string?)|nil Symbols to draw instead.
---@return string # Lines of text, without the border.
function Grid:draw(marks)
  local lines = {}
  for row = 1, self.rows do
    local line = {}
    for column = 1, self.columns do
      local cell = self:cell(row, column)
      local mark = type(marks) == "table" and marks[cell] or type(marks) == "function" and marks(cell)
      line[column] = mark or self:at(cell)
    end
    lines[row] = table.concat(line):match "^.*%S" or ""
  end
  return table.concat(lines, "\n")
end

---A value for each symbol, to look up by byte: `legend[board.cells:byte(cell)]`.
---@generic T
---@param default T
---@param values table<string, T|fun(index: integer): T> By set. A function gets a place in the set.
---@return table<integer, T>
function grid.legend(default, values)
  local legend = {}
  for byte = 1, 255 do
    legend[byte] = default
  end
  for set, value in pairs(values) do
    for index, byte in ipairs { symbols.spelled[set]:byte(1, -1) } do
      legend[byte] = value
      if type(value) == "function" then legend[byte] = value(index) end
    end
  end
  return legend
end

---Draws any values in aligned columns.
---@param rows integer
---@param columns integer
---@param value fun(index: integer): any Gets 1 to rows * columns, row after row.
---@return string
function grid.tabulate(rows, columns, value)
  local words, widest, lines = {}, 0, {}
  for index = 1, rows * columns do
    words[index] = tostring(value(index))
    widest = math.max(widest, #words[index])
  end
  for index, word in ipairs(words) do
    words[index] = (" "):rep(widest - #word) .. word
  end
  for row = 1, rows do
    lines[row] = table.concat(words, " ", (row - 1) * columns + 1, row * columns)
  end
  return table.concat(lines, "\n")
end

---Rows for `propose`: each symbol of `marks` in a cell of its own, and `fill` in the others.
---@param random fun(highest: integer): integer
---@param rows integer
---@param columns integer
---@param fill string
---@param marks string
---@return string[]
function grid.scatter(random, rows, columns, fill, marks)
  local cells, lines = {}, {}
  for index = 1, rows * columns do
    local other = random(index)
    cells[index] = cells[other]
    cells[other] = index <= #marks and marks:sub(index, index) or fill
  end
  for row = 1, rows do
    lines[row] = table.concat(cells, "", (row - 1) * columns + 1, row * columns)
  end
  return lines
end

return grid

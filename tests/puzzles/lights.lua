-- Lights Out, with a board that is unpacked into an object for each move.
local field, read = require "puzzle.field", require "puzzle.read"

local Board = {}
Board.__index = Board

function Board.new(size, lights)
  local self = setmetatable({}, Board)
  self.size, self.lights = size, { table.unpack(lights) }
  return self
end

function Board:toggle(row, column)
  if row < 1 or row > self.size or column < 1 or column > self.size then return self end
  local cell = (row - 1) * self.size + column
  self.lights[cell] = not self.lights[cell]
  return self
end

function Board:press(row, column)
  for _, offset in ipairs { { 0, 0 }, { 0, 1 }, { 1, 0 }, { 0, -1 }, { -1, 0 } } do
    local down, right = table.unpack(offset)
    self:toggle(row + down, column + right)
  end
end

local function setup(text)
  local size, lights = math.tointeger(math.sqrt(#text)), {}
  for digit in text:gmatch "." do
    table.insert(lights, digit == "1")
  end
  return {
    state = { lights = field.array(#lights, field.boolean()) },
    start = { lights = lights },
    moves = function(here, move)
      for row = 1, size do
        for column = 1, size do
          local board = Board.new(size, here.lights)
          board:press(row, column)
          move(("%s%d"):format(string.char(96 + column), row)).lights = board.lights
        end
      end
    end,
    goal = function(here)
      for _, lit in ipairs(here.lights) do
        if lit then return false end
      end
      return true
    end,
  }
end

return {
  name = "lights",
  case = read.word "01",
  setup = setup,
  examples = { { input = "010111010", answer = "b2" }, { input = "111111111", cost = 5 } },
}

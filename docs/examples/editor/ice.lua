-- A skater slides until a rock or the edge stops her. Can she come to rest in the last corner?
local field, read = require "puzzle.field", require "puzzle.read"

local NAMES, DOWN, RIGHT = { "u", "d", "l", "r" }, { -1, 1, 0, 0 }, { 0, 0, -1, 1 }

local function setup(rows)
  local height, width, ice = #rows, #rows[1], table.concat(rows)
  local function open(row, column)
    local inside = row >= 0 and row < height and column >= 0 and column < width
    return inside and ice:byte(row * width + column + 1) ~= ("#"):byte()
  end
  return {
    state = { row = field.range(0, height - 1), column = field.range(0, width - 1) },
    start = { row = 0, column = 0 },
    goal = { row = height - 1, column = width - 1 },
    moves = function(here, move)
      for way = 1, 4 do
        local row, column = here.row, here.column
        while open(row + DOWN[way], column + RIGHT[way]) do
          row, column = row + DOWN[way], column + RIGHT[way]
        end
        if row ~= here.row or column ~= here.column then
          local there = move(NAMES[way])
          there.row, there.column = row, column
        end
      end
    end,
  }
end

return { name = "ice", case = read.grid { symbols = ".#" }, setup = setup }

-- Toads (T) go right and frogs (F) left, by a step or over one of the others, until they have
-- changed ends. The rules work on the row as text.
local field, read = require "puzzle.field", require "puzzle.read"

local SYMBOLS = "_TF"
local HOPS = { ["T_"] = "_T", ["_F"] = "F_", ["TF_"] = "_FT", ["_TF"] = "FT_" }

local function encode(row)
  local codes = {}
  for symbol in row:gmatch "." do
    codes[#codes + 1] = SYMBOLS:find(symbol)
  end
  return codes
end

local function decode(codes)
  local symbols = {}
  for place, code in ipairs(codes) do
    symbols[place] = SYMBOLS:sub(code, code)
  end
  return table.concat(symbols)
end

local function setup(row)
  return {
    state = { row = field.array(#row, field.range(1, 3)) },
    start = { row = encode(row) },
    moves = function(here, move)
      local text = decode(here.row)
      for before, after in pairs(HOPS) do
        local first, last = text:find(before)
        if first then
          move(before .. first).row = encode(text:sub(1, first - 1) .. after .. text:sub(last + 1))
        end
      end
    end,
    goal = function(here) return decode(here.row):match "^F*_T*$" ~= nil end,
    heuristic = function(here)
      local _, facing = decode(here.row):gsub("T_?F", "")
      return facing
    end,
  }
end

return {
  name = "frogs",
  case = read.word "TF_",
  setup = setup,
  examples = { { input = "TTT_FFF", cost = 15 }, { input = "_TTFF", unsolvable = true } },
}

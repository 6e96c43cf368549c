-- Water jugs. A case is the amount to measure, then the size of each jug.
local field, lpeg = require "puzzle.field", require "lpeg"

local number = lpeg.S " \t" ^ 0 * (lpeg.R "09" ^ 1 / tonumber)

local function setup(case)
  local wanted, sizes = case[1], { table.unpack(case, 2) }
  local empty = {}
  for jug = 1, #sizes do
    empty[jug] = 0
  end

  local function pour(from, to, room)
    local amount = math.min(from, room - to)
    return from - amount, to + amount
  end

  return {
    state = { water = field.array(#sizes, field.range(0, math.max(table.unpack(sizes)))) },
    start = { water = empty },
    moves = function(here, move)
      for i, amount in ipairs(here.water) do
        if amount < sizes[i] then move("fill" .. i).water[i] = sizes[i] end
        if amount > 0 then move("empty" .. i).water[i] = 0 end
        for j = 1, #here.water do
          if i == j or amount == 0 or here.water[j] == sizes[j] then goto continue end
          local water = move(string.format("%d>%d", i, j)).water
          water[i], water[j] = pour(amount, water[j], sizes[j])
          ::continue::
        end
      end
    end,
    goal = function(here)
      for _, amount in pairs(here.water) do
        if amount == wanted then return true end
      end
    end,
  }
end

return {
  name = "jugs",
  case = lpeg.Ct(number ^ 2),
  setup = setup,
  examples = {
    { input = "4 3 5", cost = 6 },
    { input = "3 2 4", unsolvable = true },
    { input = "1 6 10 15", cost = 4 },
  },
}

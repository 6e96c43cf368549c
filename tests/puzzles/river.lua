-- A farmer ferries a wolf, a goat and a cabbage. A case is the number of seats beside the farmer.
local field, read = require "puzzle.field", require "puzzle.read"

local CARGO = { "wolf", "goat", "cabbage" }
local EATS = { wolf = "goat", goat = "cabbage" }

local function is_safe(state)
  for eater, eaten in pairs(EATS) do
    if state[eater] == state[eaten] and state[eater] ~= state.farmer then return false end
  end
  return true
end

local function setup(seats)
  local bank = field.boolean()
  return {
    state = { farmer = bank, wolf = bank, goat = bank, cabbage = bank },
    start = { farmer = false, wolf = false, goat = false, cabbage = false },
    goal = { farmer = true, wolf = true, goat = true, cabbage = true },
    moves = function(here, move)
      local function cross(label, passengers)
        local after = { farmer = not here.farmer }
        for _, name in ipairs(CARGO) do
          after[name] = here[name]
        end
        for _, name in ipairs(passengers) do
          after[name] = after.farmer
        end
        if not is_safe(after) then return end
        local there = move(label)
        for name, side in pairs(after) do
          there[name] = side
        end
      end

      local nearby = {}
      for _, name in ipairs(CARGO) do
        if here[name] == here.farmer then table.insert(nearby, name) end
      end
      cross("alone", {})
      for i, first in ipairs(nearby) do
        if seats >= 1 then cross(first, { first }) end
        for j = i + 1, seats >= 2 and #nearby or 0 do
          cross(first .. "+" .. nearby[j], { first, nearby[j] })
        end
      end
    end,
    heuristic = function(here)
      local left = 0
      for _, name in ipairs(CARGO) do
        left = left + (here[name] and 0 or 1)
      end
      return seats == 0 and math.huge or left / seats
    end,
  }
end

return {
  name = "river",
  case = read.integer(0, 2),
  setup = setup,
  examples = {
    { input = "1", cost = 7 },
    { input = "2", cost = 3 },
    { input = "0", unsolvable = true },
  },
}

-- Climbs from rung 0 to rung N, by any of `ways` moves that go one rung up. One way makes a very
-- deep search, and two make 2^N solutions.
local field, read = require "puzzle.field", require "puzzle.read"

local function setup(top, options)
  local ways, reversible = options.ways, not options.count
  return {
    state = { rung = field.range(0, top) },
    start = { rung = 0 },
    goal = { rung = top },
    moves = function(here, move)
      for _ = 1, here.rung < top and ways or 0 do
        move("u").rung = here.rung + 1
      end
      if reversible and here.rung > 0 then move("d").rung = here.rung - 1 end
    end,
    heuristic = function(here) return top - here.rung end,
    reversible = reversible,
    count = options.count,
  }
end

return {
  name = "rungs",
  case = read.integer(0, 10000000),
  setup = setup,
  answer = function(result) return result.count or result.cost end,
  options = {
    ways = { about = "Moves from each rung to the next", default = 1, min = 1, max = 9 },
    count = { about = "Whether to count the solutions", default = false },
  },
  examples = { { input = "3", cost = 3 } },
}

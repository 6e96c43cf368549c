-- Any directed graph, with nodes from 1 to 99: "START GOAL GOAL; FROM TO COST, FROM TO COST."
local field, lpeg, read = require "puzzle.field", require "lpeg", require "puzzle.read"

local NODE = read.integer(1, 99)
local EDGE = lpeg.Ct(NODE * NODE * read.integer(0)) * lpeg.P "," ^ -1

local function setup(case)
  local leaving, weighted = {}, false
  for node = 1, 99 do
    leaving[node] = {}
  end
  for number, edge in ipairs(case[4]) do
    table.insert(leaving[edge[1]], { name = "e" .. number, to = edge[2], cost = edge[3] })
    weighted = weighted or edge[3] ~= 1
  end
  return {
    state = { node = field.range(1, 99) },
    start = { node = case[1] },
    goal = function(here) return here.node == case[2] or here.node == case[3] end,
    weighted = weighted,
    moves = function(here, move)
      for _, edge in ipairs(leaving[here.node]) do
        move(edge.name, edge.cost).node = edge.to
      end
    end,
  }
end

return {
  name = "network",
  case = lpeg.Ct(NODE * NODE * NODE * ";" * lpeg.Ct(EDGE ^ 0) * "."),
  setup = setup,
  examples = { { input = "1 3 3; 1 2 4, 2 3 0, 1 3 5.", cost = 4 } },
}

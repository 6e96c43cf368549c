-- A cheapest path from S to G in a graph, one graph a line: `SA1 AG2 B=6` has an edge from S to A
-- of cost 1, one from A to G of cost 2, and a heuristic of 6 at B. A move is named for its end.
local field, read = require "puzzle.field", require "puzzle.read"

local function node(letter) return letter:byte() - ("A"):byte() + 1 end

local function setup(line, options)
  local edges, estimates, weighted = {}, {}, false
  for at = 1, 26 do
    edges[at], estimates[at] = {}, 0
  end
  local function connect(from, to, cost)
    table.insert(edges[node(from)], { to = node(to), name = to, cost = cost })
  end
  for from, to, digits in line:gmatch "(%u)(%u)(%d+)" do
    local cost = math.tointeger(digits)
    weighted = weighted or cost ~= 1
    connect(from, to, cost)
    if options.reversible then connect(to, from, cost) end
  end
  for letter, digits in line:gmatch "(%u)=(%d+)" do
    estimates[node(letter)] = math.tointeger(digits)
  end
  return {
    state = { at = field.range(1, 26) },
    start = { at = node "S" },
    goal = { at = node "G" },
    moves = function(here, move)
      for _, edge in ipairs(edges[here.at]) do
        move(edge.name, edge.cost).at = edge.to
      end
    end,
    heuristic = function(here) return estimates[here.at] end,
    weighted = weighted,
    reversible = options.reversible,
    count = options.count,
  }
end

return {
  name = "graph",
  case = read.line(),
  setup = setup,
  options = {
    reversible = { about = "Whether each edge goes both ways", default = false },
    count = { about = "Whether to count the paths", default = false },
  },
  examples = { { input = "SG10 SA1 AG1", cost = 2, answer = "AG" } },
}

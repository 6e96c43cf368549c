-- Bounds for any puzzle in which a walker pushes blocks, one cell at a time, onto targets.
local graph, list = require "puzzle.graph", require "puzzle.list"
local matching = require "puzzle.matching"

local pushing = {}

---Works out the pushes that a block needs if it is alone, by pulling one away from each target.
---A block may cut the floor in up to four parts, so it matters in which of them the walker is:
---a block's stance is its cell and that part.
---@param board Grid
---@param floor boolean[] The cells of one room.
---@param targets integer[]
---@return fun(blocks: table<integer, boolean>, walker: integer): number least For hooks: the pushes
---that a set of blocks needs at the least, or math.huge.
---@return table<integer, boolean> live The cells from which a block can reach a target.
function pushing.bounds(board, floor, targets)
  local part, live = graph.parts(list.find(floor, true), board:links(floor)), {}
  local function stance(block, walker) return 4 * block + part(block, walker) end
  local function pull(from, reach)
    local block = from // 4
    live[block] = true
    for way = 1, 4 do
      local cell, back = block + board.steps[way], block + 2 * board.steps[way]
      if floor[cell] and floor[back] and stance(block, cell) == from then
        reach(stance(cell, back))
      end
    end
  end
  local function pulls(target)
    return graph.distances(list.of(4, function(side) return 4 * target + side - 1 end), pull)
  end
  local pushes, count = matching.costs(list.map(targets, pulls)), #targets
  local function least(blocks, walker)
    local stances = {}
    for block in pairs(blocks) do
      stances[#stances + 1] = stance(block, walker)
    end
    return matching.cheapest(stances, pushes, count)
  end
  return least, live
end

return pushing

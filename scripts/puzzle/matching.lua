-- The assignment problem: a heuristic for any puzzle in which each piece needs a target of its own.
local list = require "puzzle.list"

local matching = {}

local NEVER = 1 << 50 -- The cost of a pair that cannot be made.

---Turns a table of distances for each target into the costs that `cheapest` takes.
---@param distances table<integer, integer>[] `distances[target][place]`; nil where there is no way.
---@return table<integer, integer[]> # By place, for those that lead to some target.
function matching.costs(distances)
  local costs = {}
  for target, by_place in ipairs(distances) do
    for place, distance in pairs(by_place) do
      costs[place] = costs[place] or list.of(#distances, NEVER)
      costs[place][target] = distance
    end
  end
  return costs
end

---The least total cost of giving each piece a different target, by the Hungarian method: pieces
---join one at a time, each along the cheapest chain of swaps. Hooks may call it.
---@param pieces integer[] The place of each: a list, or an array of a state.
---@param costs table<integer, integer[]> `costs[place][target]` is at least 0, for targets from 1.
---@param targets integer
---@return number # math.huge if there is no way.
function matching.cheapest(pieces, costs, targets)
  local owner, price, distance, before, reached = {}, {}, {}, {}, {}
  local paid, total = {}, 0 -- What each target's owner pays for it.
  -- If every target will be taken, any prices give the same matching. Those that make each target
  -- free to its nearest piece keep the chains short.
  local first_price = #pieces == targets and -NEVER // 4 or 0
  for target = 1, targets do
    owner[target], price[target], paid[target] = false, first_price, 0
  end
  for _, piece in ipairs(pieces) do
    local row = costs[piece]
    if not row then return math.huge end
    for target = 1, targets do
      price[target] = math.max(price[target], -row[target])
    end
  end
  for target = 1, targets do
    total = total - price[target]
  end
  for _, piece in ipairs(pieces) do
    for target = 1, targets do
      distance[target], before[target], reached[target] = NEVER, 0, false
    end
    local last, mover, offset, length, hops = 0, piece, 0, 0, 0
    while mover do
      local row, nearest = costs[mover], 0
      length, hops = NEVER, hops + 1
      for target = 1, targets do
        if not reached[target] then
          local through = row[target] + price[target] + offset
          if through < distance[target] then
            distance[target], before[target] = through, last
          end
          if distance[target] < length or distance[target] == length and not owner[target] then
            nearest, length = target, distance[target]
          end
        end
      end
      if length >= NEVER // 2 then return math.huge end
      last, mover, reached[nearest] = nearest, owner[nearest], true
      offset = length - paid[nearest] - price[nearest]
    end
    for target = 1, hops > 1 and targets or 0 do -- A piece that displaces none changes no price.
      if reached[target] then price[target] = price[target] + length - distance[target] end
    end
    while last ~= 0 do
      owner[last] = before[last] == 0 and piece or owner[before[last]]
      paid[last], last = costs[owner[last]][last], before[last]
    end
    total = total + length
  end
  return total
end

return matching

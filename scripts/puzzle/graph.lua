-- Graphs that a function describes, for the tables that `setup` works out ahead of a search.
local graph = {}

---Calls `reach` with each node that is one step from `node`.
---@alias Neighbours fun(node: any, reach: fun(node: any))

---@param starts any[]
---@param neighbours Neighbours
---@return table<any, integer> # The fewest steps from a start to each node in reach.
function graph.distances(starts, neighbours)
  local distances, queue, distance = {}, {}, 0
  local function reach(node)
    if not distances[node] then
      distances[node], queue[#queue + 1] = distance, node
    end
  end
  for _, start in ipairs(starts) do
    reach(start)
  end
  for _, node in ipairs(queue) do
    distance = distances[node] + 1
    neighbours(node, reach)
  end
  return distances
end

---Numbers the nodes depth first. A subtree with no edge to above its parent hangs on that alone.
---@param root any
---@param neighbours Neighbours
---@return table<any, integer> order
---@return table<any, integer[]> ends By node: the first and last numbers of each such subtree.
local function find_branches(root, neighbours)
  local order, lowest, waiting, ends, path, count = {}, {}, {}, {}, {}, 0
  local function enter(node)
    count = count + 1
    order[node], lowest[node], waiting[node], path[#path + 1] = count, count, {}, node
    neighbours(node, function(other) table.insert(waiting[node], other) end)
  end
  enter(root)
  while #path > 0 do
    local node, parent = path[#path], path[#path - 1]
    local other = table.remove(waiting[node])
    if other == nil then
      path[#path], waiting[node] = nil, nil
      if parent == nil then break end
      lowest[parent] = math.min(lowest[parent], lowest[node])
      if lowest[node] >= order[parent] and order[node] > 2 then -- The root's first is its part 0.
        ends[parent] = ends[parent] or {}
        table.move({ order[node], count }, 1, 2, #ends[parent] + 1, ends[parent])
      end
    elseif order[other] then
      lowest[node] = math.min(lowest[node], order[other])
    else
      enter(other)
    end
  end
  return order, ends
end

---Taking a node out of a graph of two-way steps may leave several parts. This returns
---`part(taken, node)`, which numbers them from 0 and says in which a node lies. Hooks may call it.
---@param root any A node from which all others are in reach.
---@param neighbours Neighbours
---@return fun(taken: any, node: any): integer
function graph.parts(root, neighbours)
  local order, ends = find_branches(root, neighbours)
  -- An empty range gives `ends` one type for every graph, so that compiled hooks need one build.
  ends[root] = ends[root] or { 1, 0 }
  return function(taken, node)
    local branches = ends[taken]
    if not branches then return 0 end
    local number = order[node]
    for part = 1, #branches // 2 do
      if number >= branches[2 * part - 1] and number <= branches[2 * part] then return part end
    end
    return 0
  end
end

return graph

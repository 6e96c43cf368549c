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
---@param are_pulled boolean? For rules that go backward: the walker pulls blocks onto the targets.
---@return fun(blocks: table<integer, boolean>, walker: integer): number least For hooks: the pushes
---that a set of blocks needs at the least, or math.huge.
---@return table<integer, boolean> live The cells from which a block can reach a target.
---@return fun(block: integer, walker: integer): integer[]? alone For hooks: the pushes that a lone
---block needs to each target, over 2^40 where there is no way; or nil if it can reach none.
function pushing.bounds(board, floor, targets, are_pulled)
  local part, live = graph.parts(list.find(floor, true), board:links(floor)), {}
  local function stance(block, walker) return 4 * block + part(block, walker) end
  local function pull(from, reach)
    local block = from // 4
    live[block] = true
    for way = 1, 4 do
      local step = board.steps[way]
      local cell, walker = block + step, are_pulled and block - step or block + step
      if
        floor[cell]
        and floor[walker]
        and floor[walker + step]
        and stance(block, walker) == from
      then
        reach(stance(cell, walker + step))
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
  return least, live, function(block, walker) return pushes[stance(block, walker)] end
end

---A corral is floor that blocks shut the walker out of. If one has to be opened, and every push
---that could begin to open it goes inwards and can be made now, then no other push comes any the
---worse after that one. So some solution with the fewest pushes begins there.
---@param board Grid
---@param floor boolean[]
---@param targets integer[] As many as there are blocks.
---@param live table<integer, boolean> From `bounds`.
---@return fun(blocks: table<integer, boolean>, reach: table<integer, any>): table<integer, any>?
---For hooks: given the cells in the walker's reach, a set of cells that holds the only blocks worth
---pushing, or nil if any may be.
function pushing.corrals(board, floor, targets, live)
  local steps, is_target = { table.unpack(board.steps, 1, 4) }, list.of(board.size, false)
  for _, target in ipairs(targets) do
    is_target[target] = true
  end

  ---Grows a corral until nothing in it can change but by a push that the walker can make now.
  ---Marks its cells with `seed`. Returns the number of those pushes, and the cells if it is of use.
  local function enclose(seed, blocks, reach, marks)
    local cells, count, done, pushes, unfinished = { seed }, 1, 0, 0, false
    marks[seed] = seed
    while done < count do
      done = done + 1
      local cell = cells[done]
      local is_block = blocks[cell] or false
      unfinished = unfinished or is_block ~= is_target[cell]
      for _, step in ipairs(steps) do
        local ahead, behind, joins = cell + step, cell - step, cell
        if not is_block then
          if floor[ahead] then joins = ahead end
        elseif live[ahead] and floor[behind] and marks[behind] ~= seed then
          if reach[behind] then
            if reach[ahead] then return 0, nil end
            joins, pushes = ahead, blocks[ahead] and pushes or pushes + 1
          elseif not (blocks[ahead] and marks[ahead] == seed) then
            joins = behind
          end
        end
        if marks[joins] ~= seed then
          count = count + 1
          marks[joins], cells[count] = seed, joins
        end
      end
    end
    return pushes, unfinished and cells or nil
  end

  return function(blocks, reach)
    local tried, corral, fewest = {}, nil, math.maxinteger
    for block in pairs(blocks) do
      for _, step in ipairs(steps) do
        local seed = block + step
        if floor[seed] and not reach[seed] and not blocks[seed] and not tried[seed] then
          local pushes, cells = enclose(seed, blocks, reach, tried)
          if cells and pushes < fewest then
            corral, fewest = {}, pushes
            for _, cell in ipairs(cells) do
              corral[cell] = true
            end
          end
        end
      end
    end
    return corral
  end
end

return pushing

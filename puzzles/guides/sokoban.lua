-- What makes a Sokoban position promising: boxes packed by a workable plan, a floor that is in one
-- piece with the boxes in reach, and boxes near to targets.
local graph, list = require "puzzle.graph", require "puzzle.list"
local packing, set = require "guides.packing", require "puzzle.set"

local FAR = 50 -- Pushes beyond these make no difference.
local FEW_BURIED = 8

---A box cuts off an area when it joins two obstacles that were joined already. Counting those
---takes a few steps for each box, where filling the areas would take some for each cell.
---@param level Grid
---@param floor boolean[]
---@return fun(boxes: Set): integer # The number of areas that the boxes cut the floor into.
local function area_counter(level, floor)
  local width, obstacle, walls = level.width, list.of(level.size, 0), 0
  local ring = { -width, 1 - width, 1, width + 1, width, width - 1, -1, -1 - width, -width }
  local function touching(cell, reach)
    for _, step in ipairs(ring) do
      if floor[cell + step] == false then reach(cell + step) end
    end
  end
  for cell = 1, level.size do
    if not floor[cell] and obstacle[cell] == 0 then
      walls = walls + 1
      for other in pairs(graph.distances({ cell }, touching)) do
        obstacle[other] = walls
      end
    end
  end
  return function(boxes)
    local joined, latest, areas = {}, walls, 1
    for wall = 1, walls do
      joined[wall] = wall
    end
    local function join(other)
      while joined[other] ~= other do
        other = joined[other]
      end
      joined[other] = latest
      return other == latest
    end
    local function add(box)
      latest = latest + 1
      joined[latest], obstacle[box] = latest, latest
      local is_shut_in = true
      for side = 1, 7, 2 do -- Each run of obstacles round the box ends before an open side.
        local beside = obstacle[box + ring[side]]
        local run = beside ~= 0 and beside or obstacle[box + ring[side + 1]]
        if obstacle[box + ring[side + 2]] == 0 then
          is_shut_in = false
          if run ~= 0 and join(run) then areas = areas + 1 end
        end
      end
      if is_shut_in then
        areas = areas - 1
        join(obstacle[box - 1])
      end
    end
    for box in pairs(boxes) do
      if floor[box] then add(box) end -- Any other is an ornament, and part of a wall.
    end
    for box in pairs(boxes) do
      if floor[box] then obstacle[box] = 0 end
    end
    return areas
  end
end

---@param level Grid
---@param floor boolean[]
---@param start integer[] The boxes.
---@param targets integer[]
---@param pushes fun(box: integer, player: integer): integer[]? To each target, for a lone box.
---@return fun(here: Position): integer, integer, integer
return function(level, floor, start, targets, pushes)
  local stages, count_areas = packing.plan(level, floor, start, targets), area_counter(level, floor)
  local is_target = list.of(level.size, function(cell) return list.find(targets, cell) > 0 end)

  ---By the latest stage that the boxes fit: the cells left to fill, and the pushes to the next.
  local function progress(boxes)
    for number, stage in ipairs(stages) do
      local is_first = number == #stages
      if is_first or stage.kept <= boxes and boxes <= stage.useful then
        local left, nearest = stage.left, level.size
        for box in pairs(boxes) do
          local away = stage.pushes[box]
          if away == 0 then left = left - 1 end
          if away > 0 and away < nearest then nearest = away end
        end
        if is_first or nearest < level.size then return left, nearest end
      end
    end
    return 0, 0
  end

  ---The pushes that remain: the mean of those from each stray box to its nearest empty target, and
  ---those to each empty target from its nearest stray box.
  local function distance(boxes, player)
    local empty, nearest, total = {}, {}, 0
    for number, target in ipairs(targets) do
      if not boxes[target] then
        empty[#empty + 1], nearest[#empty + 1] = number, FAR
      end
    end
    for box in pairs(boxes) do
      local row = not is_target[box] and pushes(box, player)
      if row then
        local least = FAR
        for place, number in ipairs(empty) do
          least, nearest[place] =
            math.min(least, row[number]), math.min(nearest[place], row[number])
        end
        total = total + least
      end
    end
    for _, least in ipairs(nearest) do
      total = total + least
    end
    return total // 2 + 2 * #empty -- The last push counts for more.
  end

  local room, width = set.of(floor), level.width
  ---The boxes that the player cannot get beside, beyond the few that are so in any position.
  local function count_buried(boxes, player)
    local reach = set.flood(player, room - boxes, width)
    local buried = boxes - (reach << 1 | reach >> 1 | reach << width | reach >> width)
    return math.max(0, #buried - FEW_BURIED)
  end

  return function(here)
    local left, to_next = progress(here.boxes)
    local clutter = count_areas(here.boxes) + count_buried(here.boxes, here.player)
    return left, clutter, distance(here.boxes, here.player) + 2 * to_next
  end
end

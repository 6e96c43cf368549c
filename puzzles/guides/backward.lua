-- Sokoban from its end: the player pulls the boxes off the targets, to where they start. A room
-- that is hard to fill in the right order is often easy to empty.
local pushing, set = require "puzzle.pushing", require "puzzle.set"

---@param level Grid
---@param floor boolean[]
---@param targets integer[]
---@param start Position
---@return BackwardRules
return function(level, floor, targets, start)
  local room, width, steps = set.of(floor), level.width, level.steps
  local homes, home_player, home_list, goals = set.of(start.boxes), start.player, {}, {}
  for box in pairs(homes) do
    home_list[#home_list + 1] = box
  end
  local least_pulls, is_live = pushing.bounds(level, floor, home_list, true)
  local live, unseen = set.of(is_live), room - targets
  while #unseen > 0 do -- The player may end in any area.
    goals[#goals + 1] = { boxes = targets, player = set.lowest(unseen) }
    unseen = unseen - set.flood(goals[#goals].player, unseen, width)
  end
  local function pullable(boxes, reach, step)
    local stands = live & reach & reach << step -- The player has room to step back from these.
    return boxes & stands << step
  end
  return {
    goals = goals,
    moves = function(here, move)
      local reach = set.flood(here.player, room - here.boxes, width)
      for way = 1, 4 do
        local step = steps[way]
        for box in pairs(pullable(here.boxes, reach, step)) do
          local there = move()
          there.boxes[box], there.boxes[box - step], there.player = false, true, box - 2 * step
        end
      end
    end,
    prune = function(here) -- Take off the boxes that can be pulled, in turn. Any others never move.
      local boxes = set.of(here.boxes)
      local reach = set.flood(here.player, room - boxes, width)
      while not (boxes <= homes and reach[home_player]) do
        local before = boxes
        for way = 1, 4 do
          boxes = boxes - pullable(boxes, reach, steps[way])
        end
        if boxes == before then return true end
        reach = set.flood(reach, room - boxes, width)
      end
      return false
    end,
    guide = function(here)
      local pulls = least_pulls(here.boxes, here.player)
      return pulls == math.huge and pulls or #(here.boxes - homes), pulls
    end,
  }
end

-- Sokoban. Push every box onto a target. A move of the search is a walk and one push.
local field, grid, list = require "puzzle.field", require "puzzle.grid", require "puzzle.list"
local event, pushing, read = require "puzzle.event", require "puzzle.pushing", require "puzzle.read"
local backward, guide = require "guides.backward", require "guides.sokoban"
local slc, sok = require "formats.slc", require "formats.sok"

local WALKS, PUSHES = grid.WAYS, { "U", "D", "L", "R" }

---@param rows Rows
---@param options { metric: string }
---@return Rules
local function setup(rows, options)
  local level, by_moves = grid.new(rows), options.metric == "moves"
  local player, boxes = level:only("@+pP", "player"), level:find_all "$*bB"
  local targets, is_target, steps = level:find_all ".+*PB", level:where ".+*PB", level.steps
  if #boxes ~= #targets then
    level:fail(nil, ("expected as many boxes as goals, found %d and %d"):format(#boxes, #targets))
  end
  local floor, room = sok.room(level, player)
  local least_pushes, live, pushes = pushing.bounds(level, floor, targets)
  local urgent_corral = pushing.corrals(level, floor, targets, live)
  local mirrors = level:symmetries(room, function(cell) return is_target[cell] end)

  local function push(there, box, step)
    there.boxes[box], there.boxes[box + step], there.player = false, true, box
    event("push", box, box + step)
  end
  local function forget_walk(state) -- When walking is free, only the player's area matters.
    local first = level:first_in_reach(state.player, floor, state.boxes, room[1])
    state.player = first
  end
  local function show(here)
    return level:draw(function(cell)
      if level:at(cell) == "#" then return "#" end
      local symbols = here.boxes[cell] and "$*" or cell == here.player and "@+" or " ."
      return is_target[cell] and symbols:sub(2) or symbols:sub(1, 1)
    end)
  end
  return {
    state = { boxes = field.set(1, level.size), player = field.range(1, level.size) },
    start = { boxes = boxes, player = player },
    goal = { boxes = targets },
    weighted = by_moves,
    moves = function(here, move, selective)
      local walk = level:distances(here.player, floor, here.boxes)
      local corral = selective and not by_moves and urgent_corral(here.boxes, walk)
      for box in pairs(here.boxes) do
        for way = 1, (not corral or corral[box]) and 4 or 0 do
          local step = steps[way]
          if walk[box - step] and floor[box + step] and not here.boxes[box + step] then
            push(move(PUSHES[way], by_moves and walk[box - step] + 1 or 1), box, step)
          end
        end
      end
    end,
    steps = function(here, move)
      for way = 1, 4 do
        local cell, beyond = here.player + steps[way], here.player + 2 * steps[way]
        if floor[cell] and not here.boxes[cell] then
          move(WALKS[way], by_moves and 1 or 0).player = cell
        elseif floor[cell] and floor[beyond] and not here.boxes[beyond] then
          push(move(PUSHES[way], 1), cell, steps[way])
        end
      end
    end,
    settle = not by_moves and forget_walk or nil,
    prune = function(here) -- Free the boxes that can move, one by one. Any others never will.
      local free = {}
      local function clear(cell) return floor[cell] and (free[cell] or not here.boxes[cell]) end
      local function slides(box, step)
        return clear(box - step) and clear(box + step) and (live[box - step] or live[box + step])
      end
      repeat
        local freed, astray = false, false
        for box in pairs(here.boxes) do
          if not live[box] then return true end
          if not free[box] and (slides(box, 1) or slides(box, level.width)) then
            free[box], freed = true, true
          end
          astray = astray or not free[box] and not is_target[box]
        end
        if not astray then return false end
      until not freed
      return true
    end,
    heuristic = function(here) return least_pushes(here.boxes, here.player) end,
    guide = guide(level, floor, boxes, targets, pushes),
    backward = not by_moves and function(start) return backward(level, floor, targets, start) end,
    symmetries = list.map(
      mirrors,
      function(map) return { boxes = { values = map }, player = { values = map } } end
    ),
    show = show,
    write = show,
  }
end

---@type Puzzle
return {
  name = "sokoban",
  about = "Sokoban levels in XSB, SOK or SLC form: prints a shortest solution as LURD",
  options = {
    metric = { about = "What to minimise", default = "pushes", choices = { "pushes", "moves" } },
  },
  case = read.either(slc.START, slc.level, sok.level),
  read_answer = require "formats.lurd",
  setup = setup,
  legend = { [".*+"] = "target", ["$*"] = "box", ["@+"] = "player", [" "] = "floor" },
  edits = grid.edits({ ["#*"] = " ", [" "] = "#" }, sok.EDITING),
  propose = function(random)
    local rows = grid.scatter(random, 5, 6, " ", "@***" .. ("#"):rep(7))
    return "########\n#" .. table.concat(rows, "#\n#") .. "#\n########"
  end,
  examples = {
    { input = "6#|#@-$.#|6#", cost = 1, answer = "rR" },
    { input = "6#|#4-#|#-$$-#|#@-..#|6#", options = { metric = "moves" }, cost = 12 },
    { input = "5#|#$@.#|5#", unsolvable = true },
  },
}

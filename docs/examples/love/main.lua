-- Sokoban with a hint key. The game knows none of the rules: it asks the engine for everything.
-- Usage: love FOLDER PATH/TO/sokoban.lua
local engine = require "engine"

local LEVELS = {
  "#######\n#     #\n# $#$ #\n# @ ..#\n#######",
  "  #####\n###   #\n# $ # ##\n# #  . #\n# .$ # #\n##@*   #\n #######",
}
local HELP = "Arrows move     H hint     Z undo     N next level"
local MOVES = { up = "u", down = "d", left = "l", right = "r" }
local WAYS = {
  u = { name = "up", angle = -math.pi / 2 },
  d = { name = "down", angle = math.pi / 2 },
  l = { name = "left", angle = math.pi },
  r = { name = "right", angle = 0 },
}
local TILE, SECONDS_A_FRAME = 60, 0.002

local puzzle, level, number, history, status, thinking, hinted

local function say(text)
  status = text
  love.window.setTitle("Sokoban: " .. text)
end

local function position_changed()
  thinking, hinted = false, nil
  say(
    engine.is_goal(history[#history]) and "Solved!"
      or ("Level %d, step %d"):format(number, #history - 1)
  )
end

local function next_level()
  engine.free_level(level) -- With all its positions, and what the hints have learnt.
  number = (number or 0) % #LEVELS + 1
  level = engine.level(puzzle, LEVELS[number])
  history = { engine.start(level) }
  position_changed()
end

function love.load(arguments)
  puzzle =
    engine.load(assert(arguments[1], "Give the path of sokoban.lua after the game's folder."))
  love.graphics.setNewFont(20)
  love.graphics.setBackgroundColor(0.11, 0.12, 0.16)
  next_level()
end

function love.quit() engine.close() end

function love.keypressed(key)
  local here, move = history[#history], MOVES[key]
  if move then -- A walk is spelt in lower case, and a push in upper.
    history[#history + 1] = engine.after(here, move) or engine.after(here, move:upper())
    position_changed()
  elseif key == "z" and #history > 1 then
    engine.free_state(table.remove(history))
    position_changed()
  elseif key == "h" and not engine.is_goal(here) then
    thinking = true
    say "Thinking"
  elseif key == "n" then
    next_level()
  elseif key == "escape" then
    love.event.quit()
  end
end

function love.update()
  if not thinking then return end
  local outcome, move, pushes = engine.hint(history[#history], SECONDS_A_FRAME)
  thinking = outcome == "running"
  if move then
    hinted = WAYS[move:lower()]
    say(("Hint: %s (%d to push)"):format(hinted.name, pushes))
  elseif not thinking then
    say(outcome == "unsolvable" and "Dead end: undo" or "Too hard for a hint")
  end
end

local function square(size, ...)
  love.graphics.setColor(...)
  love.graphics.rectangle("fill", -size / 2, -size / 2, size, size, 6)
end

local function disc(size, ...)
  love.graphics.setColor(...)
  love.graphics.circle("fill", 0, 0, size / 2)
end

local function draw_tile(symbol)
  if symbol == "#" then square(TILE - 2, 0.33, 0.37, 0.47) end
  if symbol == "$" then square(TILE - 14, 0.85, 0.6, 0.27) end
  if symbol == "*" then square(TILE - 14, 0.4, 0.75, 0.45) end
  if symbol:match "[@+]" then disc(TILE - 16, 0.35, 0.62, 0.95) end
  if symbol:match "[.+]" then disc(16, 0.4, 0.75, 0.45) end
  if symbol:match "[@+]" and hinted then
    love.graphics.rotate(hinted.angle)
    love.graphics.setColor(1, 1, 1)
    love.graphics.polygon("fill", 15, 0, -8, -12, -8, 12)
  end
end

function love.draw()
  local width, height = love.graphics.getDimensions()
  local rows, columns = {}, 0
  for row in engine.show(history[#history]):gmatch "[^\n]+" do
    rows[#rows + 1], columns = row, math.max(columns, #row)
  end
  for y, row in ipairs(rows) do
    for x = 1, #row do
      love.graphics.translate(
        width / 2 + (x - (columns + 1) / 2) * TILE,
        height / 2 + (y - (#rows + 1) / 2) * TILE
      )
      draw_tile(row:sub(x, x))
      love.graphics.origin()
    end
  end
  love.graphics.setColor(0.92, 0.93, 0.96)
  love.graphics.printf(status, 0, 22, width, "center")
  love.graphics.printf(HELP, 0, height - 44, width, "center")
end

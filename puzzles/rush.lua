-- Rush Hour. Slide the cars until the red one, A, stands at the right end of the third row.
local bits, field, grid = require "puzzle.bits", require "puzzle.field", require "puzzle.grid"
local list, read = require "puzzle.list", require "puzzle.read"

---@param input Input
local function read_case(input)
  input:skip_numbers()
  local rows = input:flat_grid { rows = 6, columns = 6, symbols = "A-Zox." }
  input:skip_numbers()
  input:end_of_line()
  return rows
end

---A car is `at` cells from the left or top end of its lane, where it would cover `body`.
---@param lot Grid
---@param piece Piece
local function new_car(lot, piece)
  local step, length = piece.mask >> piece.cell & 2 ~= 0 and 1 or lot.width, bits.count(piece.mask)
  local stray = piece.mask
  for i = 0, length - 1 do
    stray = stray & ~(1 << piece.cell + i * step)
  end
  if length < 2 or stray ~= 0 then
    local found = length < 2 and "one cell" or "a bent or broken one"
    lot:fail(piece.cell, ('expected a straight car "%s", found %s'):format(piece.symbol, found))
  end
  local row, column = lot:place(piece.cell)
  local at, name = step == 1 and column - 1 or row - 1, piece.symbol
  return { name = name, body = piece.mask >> at * step, step = step, at = at, last = 6 - length }
end

---@param rows Rows
---@return Rules
local function setup(rows)
  local lot = grid.new(rows, "#")
  local cars = list.map(lot:pieces "A-Z", function(piece) return new_car(lot, piece) end)
  local red = list.find(list.map(cars, function(car) return car.name end), "A")
  if red == 0 or cars[red].step ~= 1 or bits.lowest(cars[red].body) ~= lot:cell(3, 1) then
    local found = red == 0 and "none" or "it elsewhere"
    lot:fail(lot:find "A", 'expected the red car "A" along the third row, found ' .. found)
  end
  local walls, exit = lot:mask "x", cars[red].last
  local function show(here)
    return lot:draw(function(cell)
      for i, car in ipairs(cars) do
        if car.body << here.at[i] * car.step & 1 << cell ~= 0 then return car.name end
      end
      return lot:at(cell) == "x" and "x" or "."
    end)
  end
  return {
    state = { at = field.array(#cars, field.range(0, 4)) },
    start = { at = list.map(cars, function(car) return car.at end) },
    goal = function(here) return here.at[red] == exit end,
    moves = function(here, move)
      local taken = walls
      for i, car in ipairs(cars) do
        taken = taken | car.body << here.at[i] * car.step
      end
      for i, car in ipairs(cars) do
        local others = taken ~ car.body << here.at[i] * car.step
        for to = here.at[i] - 1, 0, -1 do
          if car.body << to * car.step & others ~= 0 then break end
          move(i).at[i] = to
        end
        for to = here.at[i] + 1, car.last do
          if car.body << to * car.step & others ~= 0 then break end
          move(i).at[i] = to
        end
      end
    end,
    reversible = true,
    spell = function(i, here, there)
      return ("%s%+d"):format(cars[i].name, there.at[i] - here.at[i])
    end,
    show = show,
    write = function(here) return (show(here):gsub("\n", ""):gsub("%.", "o")) end,
  }
end

---Drops cars at random, and keeps those that land on free cells.
---@param random fun(highest: integer): integer
local function propose(random)
  local cells, name = list.of(36, "o"), ("B"):byte()
  cells[17], cells[18] = "A", "A"
  for _ = 1, 40 do
    local step, length = random(2) == 1 and 1 or 6, random(4) == 1 and 3 or 2
    local lane, at = random(6) - 1, random(7 - length) - 1
    local first = 1 + lane * (7 - step) + at * step
    local second, last = first + step, first + (length - 1) * step
    if cells[first] .. cells[second] .. cells[last] == "ooo" and (step ~= 1 or lane ~= 2) then
      cells[first], name = string.char(name), name + 1
      cells[second], cells[last] = cells[first], cells[first]
    end
  end
  return table.concat(cells)
end

---@type Puzzle
return {
  name = "rush",
  about = "Rush Hour boards of 36 letters: prints the fewest slides, such as B+2 A-1",
  case = read.case(read_case),
  setup = setup,
  legend = { A = "hero", x = "wall" },
  propose = propose,
  examples = {
    { input = "oooBoooooBooAAoBoooooooooooooooCCooo", cost = 2 },
    { input = "ooooooooooooAAoxoooooooooooooooooooo", unsolvable = true },
  },
}

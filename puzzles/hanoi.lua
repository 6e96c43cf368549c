-- The Towers of Hanoi. Move the tower from the first peg to the last, never a disc onto a smaller.
local bits, field, grid = require "puzzle.bits", require "puzzle.field", require "puzzle.grid"
local list, read = require "puzzle.list", require "puzzle.read"

local ABSENT = 0 -- The peg of a disc that a pattern database leaves out.

---@param input Input
local function read_case(input)
  local discs = input:integer(0, 32, "a number of discs")
  return { discs = discs, pegs = input:integer(2, 16, "a number of pegs") }
end

---@param case { discs: integer, pegs: integer }
---@return Rules
local function setup(case)
  local discs, pegs = case.discs, case.pegs
  local all_pegs = bits.first(pegs) << 1
  local spares = list.permutations(2, math.min(pegs - 1, 5)) -- More would cost more than they save.
  return {
    state = { peg = field.array(discs, field.range(1, pegs)) }, -- Of each disc, from the smallest.
    start = function() return { peg = list.of(discs, 1) } end,
    goal = { peg = list.of(discs, pegs) },
    moves = function(here, move)
      local open = all_pegs -- The pegs that hold no smaller disc.
      for disc, from in ipairs(here.peg) do
        if open & 1 << from ~= 0 then
          open = open ~ 1 << from
          if open == 0 then break end
          for to in bits.each(open) do
            move(disc).peg[disc] = to
          end
        end
      end
    end,
    reversible = true,
    symmetries = list.map(spares, function(map) return { peg = { values = map } } end),
    pieces = { field = "peg", absent = ABSENT, additive = true },
    spell = function(disc, here, there) return here.peg[disc] .. "-" .. there.peg[disc] end,
    show = function(here)
      local cells, top = {}, list.of(pegs, discs)
      for disc = discs, 1, -1 do
        local peg = here.peg[disc]
        cells[top[peg] * pegs + peg], top[peg] = disc, top[peg] - 1
      end
      return grid.tabulate(discs + 1, pegs, function(cell) return cells[cell] or "." end)
    end,
  }
end

---@type Puzzle
return {
  name = "hanoi",
  about = "The Towers of Hanoi, as DISCS PEGS: prints the fewest moves",
  case = read.case(read_case),
  shared = function(case) return case.discs * 100 + case.pegs end,
  setup = setup,
  answer = function(result) return result.cost or "unsolvable" end,
  examples = {
    { input = "3 3", cost = 7 },
    { input = "5 4", cost = 13 },
    { input = "2 2", unsolvable = true },
  },
}

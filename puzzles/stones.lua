-- Go Stone Puzzle (AtCoder ABC361 D). Lift two adjacent stones into the gap, keeping their order.
local bits, field, read = require "puzzle.bits", require "puzzle.field", require "puzzle.read"

---@param input Input
local function read_case(input)
  local count = input:integer(2, 60, "a number of stones")
  return { from = input:word("BWbw", count):upper(), to = input:word("BWbw", count):upper() }
end

---A position is the number of stones before the gap, and a bit for each stone, set if it is black.
---@param case { from: string, to: string }
---@return Rules
local function setup(case)
  local count, target = #case.from, bits.where(case.to, "B")
  return {
    state = { black = field.bits(count), gap = field.range(0, count) },
    start = { black = bits.where(case.from, "B"), gap = count },
    goal = { black = target, gap = count },
    moves = function(here, move)
      local gap = here.gap
      local before = bits.first(gap)
      local row = here.black & before | (here.black & ~before) << 2 -- With the gap's two cells.
      for cell = 0, count do
        if cell < gap - 1 or cell > gap + 1 then
          local filled, kept = row | (row >> cell & 3) << gap, bits.first(cell)
          local there = move(cell + 1) -- Named after the left one of the two cells, from 1.
          there.black, there.gap = filled & kept | filled >> 2 & ~kept, cell
        end
      end
    end,
    unsolvable = function(here) return bits.count(here.black) ~= bits.count(target) end,
    reversible = true,
    show = function(here)
      local row = {}
      for stone = 1, count do
        row[stone] = here.black >> stone - 1 & 1 == 1 and "B" or "W"
      end
      table.insert(row, here.gap + 1, "..")
      return table.concat(row)
    end,
  }
end

---@type Puzzle
return {
  name = "stones",
  about = "Rearrange a row of stones two at a time: prints the fewest moves, or -1",
  case = read.case(read_case),
  setup = setup,
  legend = { B = "disc #30343f", W = "disc #fbfaf4" },
  answer = function(result) return result.cost or -1 end,
  examples = {
    { input = "6 BWBWBW WWWBBB", cost = 4 },
    { input = "6 BBBBBB WWWWWW", unsolvable = true },
    { input = "3 BWB BBW", answer = "-1" },
  },
}

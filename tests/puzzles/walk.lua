-- Walks an open square from one corner to the other, whose size is the case. Its searches are as
-- long as a test needs, and it has many shortest paths and a mirror symmetry.
local field, read = require "puzzle.field", require "puzzle.read"

local function setup(size, options)
  return {
    state = { x = field.range(1, size), y = field.range(1, size) },
    start = { x = 1, y = 1 },
    goal = { x = size, y = size },
    moves = function(here, move)
      if here.x < size then move("r").x = here.x + 1 end
      if here.y < size then move("d").y = here.y + 1 end
      if here.x > 1 then move("l").x = here.x - 1 end
      if here.y > 1 then move("u").y = here.y - 1 end
    end,
    reversible = true,
    symmetries = options.mirror and { { x = { from = "y" }, y = { from = "x" } } },
  }
end

return {
  name = "walk",
  about = "Crosses a square",
  case = read.integer(1, 1000000),
  setup = setup,
  options = { mirror = { about = "Whether to declare the symmetry", default = false } },
  examples = { { input = "3", cost = 4 } },
}

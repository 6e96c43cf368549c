-- A combination lock that jams on some codes. A case is the code to reach, then those that jam.
local field, lpeg = require "puzzle.field", require "lpeg"

local code = lpeg.S " \t" ^ 0 * lpeg.C(lpeg.R "09" ^ 1)

local function setup(codes)
  local target, jams, known = codes[1], {}, {}
  for place = 2, #codes do
    jams[codes[place]] = true
  end

  local function distance(text)
    if not known[text] then
      local turns = 0
      for place, byte in ipairs { text:byte(1, -1) } do
        local apart = math.abs(byte - target:byte(place))
        turns = turns + math.min(apart, 10 - apart)
      end
      known[text] = turns
    end
    return known[text]
  end

  return {
    state = { code = field.range(0, 999) },
    start = { code = 0 },
    goal = { code = tonumber(target) },
    moves = function(here, move)
      local text = string.format("%03d", here.code)
      for wheel = 1, #text do
        for name, turn in pairs { up = 1, down = -1 } do
          local digit = (tonumber(text:sub(wheel, wheel)) + turn) % 10
          local turned = text:sub(1, wheel - 1) .. digit .. text:sub(wheel + 1)
          if not jams[turned] then move(name .. wheel).code = tonumber(turned) end
        end
      end
    end,
    heuristic = function(here) return distance(("%03d"):format(here.code)) end,
  }
end

return {
  name = "lock",
  case = lpeg.Ct(code ^ 1),
  setup = setup,
  examples = { { input = "202 201 101 102 212", cost = 6 }, { input = "009 888", cost = 1 } },
}

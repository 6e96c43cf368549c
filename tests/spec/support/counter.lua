-- A puzzle that counts from 0 up to each case's number. The pieces of Lua go into its parts.
local support = require "support"

return function(parts)
  local source = [[
    local field, read, lpeg = require "puzzle.field", require "puzzle.read", require "lpeg"
    $load
    return {
      name = "counter",
      about = "Counts up",
      options = { note = { about = "A remark", default = "none" } },
      case = read.case(function(input) local target = input:integer(0, 99) $read return target end),
      setup = function(target, options)
        $setup
        return {
          state = { at = field.range(0, 99) },
          start = { at = 0 },
          goal = { at = target },
          moves = function(here, move) $moves if here.at < 99 then move(options.note).at = here.at + 1 end end,
        }
      end,
      answer = function(result, target) $answer return result.cost end,
    }]]
  return support.file(
    "counter.lua",
    (source:gsub("%$(%l+)", function(part) return (parts or {})[part] or "" end))
  )
end

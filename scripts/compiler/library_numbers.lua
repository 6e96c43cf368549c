-- The maths library, and the functions of puzzle.bits that are single instructions.
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"
local BUILTINS = Walk.BUILTINS

BUILTINS["math.tointeger"] = function(walk, _, value)
  value = walk:hold(walk:number(value))
  local whole = walk:value(
    types.has(value.type, "float") and types.BOOLEAN or types.TRUE,
    "is_whole(%s)",
    walk:box(value)
  )
  return walk:choose(
    whole,
    function() return walk:integer(value) end,
    function() return Walk.NIL end
  )
end

BUILTINS["math.abs"] = function(walk, _, value)
  return walk:by_subtype(
    { walk:number(value) },
    function(number) return walk:value(types.INTEGER, "integer_abs(%s)", number.code) end,
    function(number) return walk:value(types.FLOAT, "fabs(%s)", number) end
  )
end

for _, name in ipairs { "floor", "ceil" } do
  BUILTINS["math." .. name] = function(walk, call, value)
    return walk:by_subtype(
      { walk:number(value) },
      function(number) return number end,
      function(number)
        local rounded = walk:temporary(types.FLOAT, "rounded", ("%s(%s)"):format(name, number))
        local fits = walk:value(types.BOOLEAN, "fits_integer(%s)", rounded.code)
        local function whole() return walk:value(types.INTEGER, "(integer)%s", rounded.code) end
        -- Infinity stays a float. That is only likely in what a heuristic returns.
        local may_be_huge = walk.program.hook == "heuristic"
          and not walk.instance.caller.caller
          and call.use ~= "strict"
        return walk:choose(
          fits,
          whole,
          function() return may_be_huge and rounded or walk:fail() end
        )
      end
    )
  end
end

for name, operator in pairs { min = "<", max = ">" } do
  BUILTINS["math." .. name] = function(walk, call, first)
    local best = walk:number(first)
    for place = 2, call.count do
      local other = walk:hold(walk:number(call.arguments[place]))
      best = walk:hold(best)
      local type, better = types.join(best.type, other.type), walk:compare(operator, other, best)
      best = walk:value(
        type,
        "(%s ? %s : %s)",
        better.code,
        walk:convert(other, type),
        walk:convert(best, type)
      )
    end
    return best
  end
end

BUILTINS["math.sqrt"] = function(walk, _, value)
  return walk:value(types.FLOAT, "sqrt(%s)", walk:float(walk:number(value)))
end

for _, name in ipairs { "exp", "sin", "cos", "tan", "asin", "acos" } do
  BUILTINS["math." .. name] = function(walk, _, value)
    return walk:value(types.FLOAT, "%s(unknown(%s))", name, walk:float(walk:number(value)))
  end
end

BUILTINS["math.atan"] = function(walk, call, y, x)
  local across = call.count > 1 and walk:float(walk:number(x)) or "1.0"
  return walk:value(types.FLOAT, "atan2(unknown(%s), %s)", walk:float(walk:number(y)), across)
end

BUILTINS["math.log"] = function(walk, call, value, base)
  local number = walk:float(walk:number(value))
  if call.count < 2 then return walk:value(types.FLOAT, "log(unknown(%s))", number) end
  return walk:value(
    types.FLOAT,
    "logarithm(unknown(%s), unknown(%s))",
    number,
    walk:float(walk:number(base))
  )
end

for name, factor in pairs { deg = 180.0 / math.pi, rad = math.pi / 180.0 } do
  BUILTINS["math." .. name] = function(walk, _, value)
    return walk:arithmetic("*", value, walk:constant(factor))
  end
end

BUILTINS["math.fmod"] = function(walk, _, a, b)
  return walk:by_subtype({ walk:number(a), walk:number(b) }, function(x, y)
    walk:check("%s != 0", y.code)
    return walk:value(types.INTEGER, "remainder_of(%s, %s)", x.code, y.code)
  end, function(x, y) return walk:value(types.FLOAT, "fmod(%s, %s)", x, y) end)
end

BUILTINS["math.modf"] = function(walk, _, value)
  value = walk:hold(walk:number(value))
  local number = walk:float(value)
  local whole = walk:by_subtype({ value }, function(integer) return integer end, function()
    walk:check("fits_integer(%s)", number)
    return walk:value(types.INTEGER, "(integer)%s", number)
  end)
  whole = walk:hold(whole)
  return { whole, walk:value(types.FLOAT, "(%s - (double)%s + 0.0)", number, whole.code) }
end

BUILTINS["math.ult"] = function(walk, _, a, b)
  return walk:value(
    types.BOOLEAN,
    "((natural)%s < (natural)%s)",
    walk:integer(a).code,
    walk:integer(b).code
  )
end

for name, instruction in pairs(Walk.INTRINSICS) do
  BUILTINS["bits." .. name] = function(walk, _, mask)
    return walk:value(types.INTEGER, "%s(%s)", instruction, walk:narrow(mask, "integer").code)
  end
end

-- Checks a puzzle's `legend`, and spells it out for the report.
local helpers, symbols = require "engine.helpers", require "engine.symbols"

local ROLES =
  { wall = true, floor = true, target = true, player = true, disc = true, box = true, hero = true }
local FORM = '`legend` must map symbols to roles, as in { ["#"] = "wall" }'

---@param given table
---@param complain fun(message: string, key: string)
---@return table<string, string> # The roles of each single symbol, between spaces.
return function(given, complain)
  local legend = {}
  local function add(symbol, role)
    legend[symbol] = legend[symbol] and legend[symbol] .. " " .. role or role
  end
  for set, roles in pairs(given) do
    local is_number = math.type(set) == "integer"
    if type(roles) ~= "string" or ROLES[set] or not (is_number or type(set) == "string") then
      complain(FORM, "legend")
    end
    for role in roles:gmatch "%S+" do
      if not (ROLES[role] or role:find "^#%x%x%x%x%x%x$") then
        complain(helpers.unknown("role", role, ROLES), "legend")
      elseif is_number then
        add(tostring(set), role)
      else
        for symbol in symbols.spelled[set]:gmatch(utf8.charpattern) do
          add(symbol, role)
        end
      end
    end
  end
  return legend
end

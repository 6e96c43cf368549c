-- Metatables on the tables that a hook makes. Such a table keeps its metatable in a hidden field,
-- and a key that it lacks goes to __index. What `setup` made needs none of this: it is copied with
-- all that it inherits.
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

local METATABLE = "\0metatable"
-- These matter whatever is done with the table. The others do only once they are forbidden.
local ALWAYS_FORBIDDEN = { __gc = true, __metatable = true, __mode = true }
local EVENTS = { "__eq", "__gc", "__len", "__metatable", "__mode", "__newindex", "__pairs" }

function Walk.BUILTINS.setmetatable(walk, _, object, metatable)
  object, metatable = walk:narrow(object, "table"), walk:narrow(metatable, "table")
  if not walk.reachable then return Walk.NEVER end
  local shape, class = walk:shape(object), walk:shape(metatable)
  if not shape.made or class.dynamic and Walk.changes(class) then
    return walk:refuse("it changes a metatable, or a captured table's", "do that in `setup`")
  end
  for _, event in ipairs(EVENTS) do
    local matters = ALWAYS_FORBIDDEN[event] or shape.forbidden[event]
    if matters and #types.without(walk:field(metatable, event).type, "nil") > 0 then
      walk:refuse("it gives a table the metamethod " .. event, "call the function directly")
    end
  end
  types.learn(shape, "classed")
  walk:check("is_new(c->heap, %s)", object.code)
  walk:note "other"
  walk:put_field(object, METATABLE, metatable)
  return object
end

---@param holder compiler.Value Stable.
---@param key compiler.Value Stable.
---@return compiler.Value
function Walk:inherited(holder, key)
  local function unless_nil(value, treat)
    if not self.reachable then return Walk.NEVER end
    return self:choose(
      self:equal(value, Walk.NIL),
      function() return Walk.NIL end,
      function() return treat(self:hold(self:assume(value, types.without(value.type, "nil")))) end
    )
  end
  local function own_field(object, name)
    local slot, place = self:field(object, name)
    return self:value(slot.type, "%s", place)
  end
  local function ask(parent)
    local class = types.has(parent.type, "table")
    if not types.is(parent.type, "table") then
      return self:refuse("it gives a table an __index function", "call the function directly")
    elseif class and class.classed then
      return self:refuse("it makes a class that inherits from another", "make classes in `setup`")
    end
    return self:index(parent, key, "tested")
  end
  return unless_nil(
    own_field(holder, METATABLE),
    function(metatable) return unless_nil(own_field(metatable, "__index"), ask) end
  )
end

---`holder[key]`, for a table.
---@param holder compiler.Value
---@param key compiler.Value
---@param use compiler.Use
---@return compiler.Value
function Walk:look_up(holder, key, use)
  if not self:shape(holder).classed then return self:get(holder, key, use) end
  holder, key = self:hold(holder), self:hold(key)
  local own = self:hold(self:get(holder, key, "tested"))
  if not self.reachable then return Walk.NEVER end
  return self:choose(
    self:equal(own, Walk.NIL),
    function() return self:inherited(holder, key) end,
    function() return self:assume(own, types.without(own.type, "nil")) end
  )
end

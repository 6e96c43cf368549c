-- The two `for` loops. Those over `ipairs`, `pairs` and `bits.each` become plain C loops.
local types = require "compiler.types"

---@class compiler.Walk
local Walk = require "compiler.walk"

local MAX_UNROLLED_LINES = 200

---@param node compiler.Node
---@param values compiler.Values
function Walk:iteration(node, values)
  for place, variable in ipairs(node.variables or { node.variable }) do
    self:declare(variable, values[place] or Walk.NIL)
  end
  self:statements(node.body)
end

---@param node compiler.Node
---@param first compiler.Value
---@param last compiler.Value
---@param step compiler.Value
function Walk:integer_loop(node, first, last, step)
  local at, sign = self:fresh "at", step.constant and (step.constant > 0 and "<=" or ">=")
  local enters = sign and ("%s %s %s"):format(first.code, sign, last.code)
    or ("(%s > 0 ? %s <= %s : %s >= %s)"):format(
      step.code,
      first.code,
      last.code,
      first.code,
      last.code
    )
  local header = ("for (integer %s = %s;; %s += %s)"):format(at, first.code, at, step.code)
  local span = first.constant and last.constant and math.abs(last.constant + 0.0 - first.constant)
  local plain = span
    and span < 64
    and step.constant
    and math.abs(step.constant + 0.0) < 64
    and math.abs(last.constant + 0.0) < 2 ^ 62
  if plain then header = header:gsub(";;", ("; %s %s %s;"):format(at, sign, last.code)) end
  local counter, program = self:value(types.INTEGER, at), self.program
  counter.range = span
    and { math.min(first.constant, last.constant), math.max(first.constant, last.constant) }
  self:branch(self:value(types.BOOLEAN, "%s", enters), function()
    local pragma = self:line()
    self:loop(node, header, plain or false, function()
      local spending, mark, lines_before =
        self:line "CHECK(spend(c, 1));", #program.events, program.line_count
      self.reachable = self:block("", function() self:iteration(node, { counter }) end)
      if plain and not self:has_looped_since(mark) then
        spending.text = nil
        if span < 8 and (span + 1) * (program.line_count - lines_before) <= MAX_UNROLLED_LINES then
          pragma.text = "UNROLL"
        end
      end
      local unit = step.constant == 1 or step.constant == -1
      local done = unit and ("%s == %s"):format(at, last.code)
        or ("!loop_goes_on(%s, %s, %s)"):format(at, last.code, step.code)
      if not plain then self:exit(node, self:value(types.BOOLEAN, "%s", done)) end
    end)
  end)
end

---@param node compiler.Node
---@param first string
---@param last string
---@param step string
function Walk:float_loop(node, first, last, step)
  local at = self:fresh "at"
  self:check(
    "%s != 0 && %s == %s && %s == %s && %s == %s",
    step,
    step,
    step,
    first,
    first,
    last,
    last
  )
  local goes_on = ("%s > 0 ? %s <= %s : %s >= %s"):format(step, at, last, at, last)
  self:loop(
    node,
    ("for (double %s = %s; %s; %s += %s)"):format(at, first, goes_on, at, step),
    true,
    function()
      self:spend()
      self:iteration(node, { self:value(types.FLOAT, at) })
    end
  )
end

---@param node compiler.Node
function Walk:numeric_for(node)
  local function bound(part)
    local number = self:number(self:expression(part, "strict"))
    return self:hold(number, "bound")
  end
  local first, last = bound(node.first), bound(node.last)
  local step = node.step and bound(node.step) or self:constant(1)
  if step.constant == 0 then self:fail() end
  self:by_subtype({ first, step }, function(from, by)
    if not by.constant then self:check("%s != 0", by.code) end
    if types.is(last.type, "integer") then
      self:integer_loop(node, from, last, by)
    else
      local limit = self:temporary(types.INTEGER, "bound")
      local runs =
        self:value(types.BOOLEAN, "loop_limit(%s, %s, &%s)", self:box(last), by.code, limit.code)
      self:branch(runs, function() self:integer_loop(node, from, limit, by) end)
    end
    return Walk.NIL
  end, function(from, by)
    self:float_loop(node, from, self:float(last), by)
    return Walk.NIL
  end)
end

---Each takes the loop, and the second value of its header.
---@type table<string, fun(walk: compiler.Walk, node: compiler.Node, subject: compiler.Value)>
local LOOPS = {}

---@param node compiler.Node
---@param list compiler.Value
function Walk:array_loop(node, list)
  local atom, at = list.type[1], self:fresh "at"
  local count = self:hold(self:list_length(list), "count")
  self:spend(count.code)
  self:loop(
    node,
    ("for (integer %s = 1; %s <= %s; %s++)"):format(at, at, count.code, at),
    true,
    function()
      self:iteration(
        node,
        { self:value(types.INTEGER, at), self:element(list, atom.field, atom.class, at) }
      )
    end
  )
  self:words(list)
end

---@param node compiler.Node
---@param holder compiler.Value A table that never changes.
function Walk:sequence_loop(node, holder)
  local at, slot, items = self:fresh "at", self:part(holder, "items")
  self:forbid(self:shape(holder), "items")
  local count = self:temporary(types.INTEGER, "count", items .. ".count")
  self:spend(count.code)
  self:loop(
    node,
    ("for (integer %s = 1; %s <= %s; %s++)"):format(at, at, count.code, at),
    true,
    function()
      local place = ("[%s - %s.first]"):format(at, items)
      local bits = self:keeps(holder) == "0" and "0" or items .. ".items" .. place
      local item = #slot.type == 1 and self:from_bits(slot.type, bits)
        or self:unbox(slot.type, ("BOX(%s.tags%s, %s)"):format(items, place, bits))
      self:iteration(node, { self:value(types.INTEGER, at), item })
    end
  )
end

function LOOPS.ipairs_step(walk, node, subject)
  walk:dispatch(subject, "table list", function(holder, atom)
    if atom.class == "SET" then
      walk:refuse("it walks a set with `ipairs`", "use `pairs`, which gives its members")
    elseif atom.kind == "list" then
      walk:array_loop(node, holder)
    elseif not Walk.changes(walk:shape(holder)) then
      walk:sequence_loop(node, holder)
    else
      local at = walk:value(types.INTEGER, walk:fresh "at")
      walk:loop(node, ("for (integer %s = 1;; %s++)"):format(at.code, at.code), false, function()
        local item = walk:hold(walk:look_up(holder, at, "tested"))
        walk:exit(node, walk:equal(item, Walk.NIL))
        walk:spend()
        walk:iteration(node, { at, walk:assume(item, types.without(item.type, "nil")) })
      end)
    end
  end)
end

---@param node compiler.Node
---@param set compiler.Value
function Walk:set_loop(node, set)
  local atom, walk = set.type[1], self:fresh "walk"
  self:line("members %s = {0};", walk)
  self:loop(node, "for (;;)", false, function()
    local more = ("next_member(&%s, %s, %s, %s)"):format(
      walk,
      self:words(set),
      self:layout(atom.field),
      atom.role ~= "current"
    )
    self:exit(node, self:value(types.BOOLEAN, "!%s", more))
    self:spend()
    self:iteration(node, { self:value(types.INTEGER, "%s.member", walk), self:constant(true) })
  end)
end

---The sandbox's `pairs` goes through the keys in order, so this can do the same.
---@param node compiler.Node
---@param holder compiler.Value
function Walk:table_loop(node, holder)
  local shape, at = self:shape(holder), self:fresh "entry"
  types.learn(shape, "walked")
  self:forbid(shape, "__pairs")
  local keys = self:use_key(holder, self:constant "")
  if #types.without(keys.type, "string true false") > 0 then
    self:refuse(
      "it uses `pairs` on keys that have no order",
      "keep such things in a list, and use `ipairs`"
    )
  end
  local items, table = self:part(holder, "items")
  local key_type = types.join(#items.type > 0 and types.INTEGER or types.NEVER, keys.type)
  local type = types.join(items.type, self:part(holder, "keyed").type)
  local changes = Walk.changes(shape)
  self:line(
    "const entry *%s = %s;",
    at,
    changes and ("sorted_keys(c->heap, &%s)"):format(table) or table .. ".sorted"
  )
  if changes then self:check("%s", at) end
  self:loop(node, ("for (; %s->key.tag != TAG_NIL; %s++)"):format(at, at), true, function()
    local item = changes and self:fresh "item" or at .. "->value"
    self:spend()
    if changes then
      self:line("value %s = get_any(c, &%s, %s->key, %s);", item, table, at, self:keeps(holder))
      self:line("if (%s.tag == TAG_NIL) continue;", item)
    end
    self:iteration(node, { self:unbox(key_type, at .. "->key"), self:unbox(type, item) })
  end)
end

---@param node compiler.Node
---@param position compiler.Value
function Walk:position_loop(node, position)
  local names, at = self:all_fields(), self:value(types.INTEGER, self:fresh "at")
  local function from(place)
    local function this() return self:constant(names[place]) end
    if place == #names then return this() end
    return self:choose(
      self:equal(at, self:constant(place)),
      this,
      function() return from(place + 1) end
    )
  end
  local header = ("for (integer AT = 1; AT <= %d; AT++)"):gsub("AT", at.code)
  self:loop(node, header:format(#names), true, function()
    self:spend()
    local name = self:hold(from(1))
    self:iteration(node, { name, self:hold(self:read_position(position, name)) })
  end)
  self:words(position)
end

function LOOPS.pairs_step(walk, node, subject)
  walk:dispatch(subject, "table list position", function(holder, atom)
    if atom.kind == "position" then return walk:position_loop(node, holder) end
    if atom.kind == "table" then return walk:table_loop(node, holder) end
    if atom.class == "SET" then return walk:set_loop(node, holder) end
    return walk:array_loop(node, holder)
  end)
end

---@param node compiler.Node
---@param mask compiler.Value
---@param previous compiler.Value
function Walk:bit_loop(node, mask, previous)
  local rest = self:fresh "rest"
  local start = ("%s & shift_left(-1, ADD(%s, 1))"):format(
    self:integer(mask).code,
    self:narrow(previous, "integer").code
  )
  local spending = self:line()
  self:loop(
    node,
    ("for (integer %s = %s; %s; %s &= SUB(%s, 1))"):format(rest, start, rest, rest, rest),
    true,
    function()
      local mark, bit = #self.program.events, self:value(types.INTEGER, "first_bit(%s)", rest)
      bit.range = { 0, 63 }
      self:iteration(node, { bit })
      if self:has_looped_since(mark) then spending.text = "CHECK(spend(c, 64));" end
    end
  )
end

---@param node compiler.Node
function Walk:generic_for(node)
  local header = self:list(node.values, 4, function() return nil end)
  local iterator, subject = self:hold(header[1] or Walk.NIL), self:hold(header[2] or Walk.NIL)
  local start = self:hold(header[3] or Walk.NIL)
  self.node = node
  self:narrow(header[4] or Walk.NIL, "nil false")
  if not self.reachable then return end
  local name = #iterator.type == 1 and self:library_name(iterator.type[1])
  if name == "bits.next_bit" then return self:bit_loop(node, subject, start) end
  if name == "gmatch_step" then
    local match = self:open_match(subject, start, false)
    return self:each_match(node, match, function() self:iteration(node, self:captures(match)) end)
  end
  if LOOPS[name] then
    local expected = name == "ipairs_step" and 0 or nil
    local is_fresh = start.constant == 0 and expected
      or types.is(start.type, "nil") and not expected
    if not is_fresh then self:check("%s", self:equal(start, self:constant(expected)).code) end
    return LOOPS[name](self, node, subject)
  end
  local slot = Walk.slot(self.instance, node)
  self:flow(slot, start)
  local control = self:temporary(slot.type, "control", self:convert(start, slot.type))
  self:loop(node, "for (;;)", false, function()
    self:spend()
    local values = self:apply(
      iterator,
      { subject, control },
      { node = node, wanted = #node.variables, use = "tested" }
    )
    local first = self:hold(values[1] or Walk.NIL)
    self:exit(node, self:equal(first, Walk.NIL))
    values[1] = self:assume(first, types.without(first.type, "nil"))
    self:check_lifetime { type = types.only(first.type, "local"), code = "" }
    for place = 2, #node.variables do
      values[place] = self:hold(values[place] or Walk.NIL)
    end
    self:flow(slot, values[1])
    if self.program:form(slot.type).c then
      self:line("%s = %s;", control.code, self:convert(values[1], slot.type))
    end
    self:iteration(node, values)
  end)
end

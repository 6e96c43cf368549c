-- Declares the fields of a state. See "States" in docs/puzzle-format.md.

---@class Field
---@field kind "range"|"boolean"|"bits"|"set"|"array"|"permutation"|"sorted"
---@field element "range"|"boolean"|"bits" What each element is.
---@field count integer The number of elements.
---@field first integer The index of the first.
---@field min integer The least value of an element.
---@field max integer The greatest; -1 for a mask of 64 bits.
---@field carried? boolean

local field = {}

-- The engine's limit on a whole state, in bits.
local MOST_ELEMENTS = 4096 * 64

---Raises in the name of the script that declares the field.
---@param value any
---@param what string
---@param least? integer
---@param most? integer
---@return integer
local function integer(value, what, least, most)
  local whole = math.type(value) and math.tointeger(value)
  if not whole then
    local found = math.type(value) and value or type(value)
    error(("%s must be an integer, not %s"):format(what, found), 0)
  elseif least and whole < least then
    error(("%s must be at least %d, not %d"):format(what, least, whole), 0)
  elseif most and whole > most then
    error(("%s must be at most %d, not %d"):format(what, most, whole), 0)
  end
  return whole
end

---@return Field
local function new(kind, element, count, first, min, max)
  return { kind = kind, element = element, count = count, first = first, min = min, max = max }
end

---@param kind "array"|"sorted"
---@param count integer
---@param element Field
---@return Field
local function list(kind, count, element)
  count = integer(count, "field." .. kind .. ": the length", 0, MOST_ELEMENTS)
  if type(element) ~= "table" or not element.kind or element.kind ~= element.element then
    error("field." .. kind .. ": the element must be a field.range, boolean or bits", 0)
  elseif element.carried then
    error("field." .. kind .. ": carry the whole array, not its element", 0)
  end
  return new(kind, element.kind, count, 1, element.min, element.max)
end

---An integer from `min` to `max`.
---@param min integer
---@param max integer
---@return Field
function field.range(min, max)
  min = integer(min, "field.range: min")
  return new("range", "range", 1, 1, min, integer(max, "field.range: max", min))
end

---True or false.
---@return Field
function field.boolean() return new("boolean", "boolean", 1, 1, 0, 1) end

---An integer that is used as a mask of `width` bits.
---@param width integer At most 64.
---@return Field
function field.bits(width)
  width = integer(width, "field.bits: the width", 0, 64)
  return new("bits", "bits", 1, 1, 0, (1 << width) - 1)
end

---Any number of the integers from `min` to `max`.
---@param min integer
---@param max integer
---@return Field
function field.set(min, max)
  min = integer(min, "field.set: min", -(1 << 62), 1 << 62)
  max = integer(max, "field.set: max", min - 1, min + MOST_ELEMENTS - 1)
  return new("set", "boolean", max - min + 1, min, 0, 1)
end

---@param count integer
---@param element Field A range, a boolean or a mask.
---@return Field
function field.array(count, element) return list("array", count, element) end

---Interchangeable pieces, which the engine sorts after each move.
---@param count integer
---@param element Field A range, a boolean or a mask.
---@return Field
function field.sorted(count, element) return list("sorted", count, element) end

---Each of `count` integers from `min`, once.
---@param count integer
---@param min? integer Default: 1.
---@return Field
function field.permutation(count, min)
  count = integer(count, "field.permutation: the length", 1, MOST_ELEMENTS)
  min = integer(min or 1, "field.permutation: min", -(1 << 62), 1 << 62)
  return new("permutation", "range", count, 1, min, min + count - 1)
end

---A value that follows from the other fields, and is no part of a state's identity.
---@param other Field
---@return Field
function field.carried(other)
  if type(other) ~= "table" or not other.kind then
    error("field.carried: expected another field, such as field.range(1, 9)", 0)
  end
  local carried = new(other.kind, other.element, other.count, other.first, other.min, other.max)
  carried.carried = true
  return carried
end

return field

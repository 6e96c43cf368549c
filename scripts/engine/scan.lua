-- Scanners for numbers and words. A scanner takes the text, a position and its own arguments. It
-- skips white space, and returns the position after what it read and the value, or raises a fault.
local fault, symbols = require "engine.fault", require "engine.symbols"
local helpers, lpeg = require "engine.helpers", require "lpeg"

local skip_spaces, expected = helpers.skip_spaces, fault.expected

local scan = {}

local DIGIT, SIGN = lpeg.R "09", lpeg.S "+-" ^ -1
local BOUNDARY = -(lpeg.R("09", "az", "AZ", "\128\255") + "." * DIGIT)
local INTEGER = SIGN * DIGIT ^ 1 * BOUNDARY
local DECIMAL = DIGIT ^ 1 * ("." * DIGIT ^ 0) ^ -1 + "." * DIGIT ^ 1
local NUMBER = SIGN * DECIMAL * (lpeg.S "eE" * SIGN * DIGIT ^ 1) ^ -1 * BOUNDARY
local WORD = (1 - lpeg.S " \t\n") ^ 1
local BLANKS, REST = lpeg.S " \t" ^ 0, (1 - lpeg.P "\n") ^ 0

---@param kind string
---@param min number?
---@param max number?
---@param what string?
---@return string
local function bounded(kind, min, max, what)
  what = what or kind
  if min and min == max then return ("%s to be %s"):format(what, min) end
  if min and max then return ("%s from %s to %s"):format(what, min, max) end
  if min then return ("%s of at least %s"):format(what, min) end
  return max and ("%s of at most %s"):format(what, max) or what
end

---@param text string
---@param position integer
---@param min integer?
---@param max integer?
---@param what string?
---@return integer, integer
function scan.integer(text, position, min, max, what)
  position = skip_spaces(text, position)
  local after = INTEGER:match(text, position)
  local value = after and tonumber(text:sub(position, after - 1)) --[[@as any]]
  if math.type(value) ~= "integer" or value < (min or value) or value > (max or value) then
    expected(text, position, bounded("a whole number", min, max, what))
  end
  return after, value
end

---@param text string
---@param position integer
---@param min number?
---@param max number?
---@param what string?
---@return integer, number
function scan.number(text, position, min, max, what)
  position = skip_spaces(text, position)
  local after = NUMBER:match(text, position)
  local value = after and tonumber(text:sub(position, after - 1)) --[[@as any]]
  if not value or value < (min or value) or value > (max or value) then
    expected(text, position, bounded("a number", min, max, what))
  end
  return after, value
end

---@param text string
---@param position integer
---@param set string? The symbols that it may hold; any, if nil.
---@param length integer?
---@return integer, string
function scan.word(text, position, set, length)
  position = skip_spaces(text, position)
  local after = WORD:match(text, position)
  if not after then
    expected(text, position, length and fault.counted(length, "symbol") or "a word")
  end
  if set then
    local _, stop = helpers.loose_symbols(text, position, symbols.touching[set], after - position)
    if stop < after and stop - position == length and text:find("^[,;]", stop) then after = stop end
    if stop < after then fault.expected_symbol(text, stop, symbols.named(set)) end
  end
  if length and after - position ~= length then
    local wanted, found = fault.counted(length, "symbol"), tostring(after - position)
    expected(text, math.min(after, position + length), wanted, found)
  end
  return after, text:sub(position, after - 1)
end

---The rest of the line, or the next line that is not blank, without the spaces around it.
---@param text string
---@param position integer
---@return integer, string
function scan.line(text, position)
  position = skip_spaces(text, position)
  if position > #text then expected(text, position, "a line") end
  local after = REST:match(text, position)
  local last = after - 1
  while skip_spaces(text:sub(last, last), 1) > 1 do
    last = last - 1
  end
  return after, text:sub(position, last)
end

local SEPARATORS = lpeg.S " \t,;" ^ 0
local NUMBERS = (SEPARATORS * SIGN * DIGIT ^ 1 * ("." * DIGIT ^ 1) ^ -1) ^ 0 * SEPARATORS

---@param text string
---@param position integer
---@return integer # The position after any numbers that come next on this line.
function scan.skip_numbers(text, position) return NUMBERS:match(text, position) end

---@param text string
---@param position integer
---@param what string? What else could have stood here.
---@return integer
function scan.end_of_line(text, position, what)
  position = BLANKS:match(text, position)
  if (text:byte(position) or 10) ~= 10 then
    expected(text, position, what or "the end of the line")
  end
  return position
end

---@param text string
---@param position integer
---@param tiles integer[] Those read so far.
---@param count integer
---@param lowest integer
---@param blanks string
---@param what string
local function refuse_tile(text, position, tiles, count, lowest, blanks, what)
  local noun = what:gsub("^an? ", "")
  local seen, missing = {}, {}
  for _, tile in ipairs(tiles) do
    seen[tile] = true
  end
  for tile = lowest, lowest + count - 1 do
    local name = tile == 0 and blanks ~= "" and "the blank" or tile
    if not seen[tile] then missing[#missing + 1] = name end
  end
  local wanted = ("%s from %d to %d"):format(what, lowest, lowest + count - 1)
  if #missing <= 4 then
    wanted = ("a missing %s (%s)"):format(noun, table.concat(missing, ", "))
  elseif position > #text then
    wanted = fault.counted(#missing, "more " .. noun)
  end
  local symbol = text:sub(position, position)
  local word = lowest + count > 10 and text:match("^%d+", position) or symbol
  local tile = symbol ~= "" and blanks:find(symbol, 1, true) and 0 or tonumber(word)
  expected(text, position, wanted, seen[tile] and ('a second "%s"'):format(word) or nil)
end

---@param text string
---@param position integer
---@param count integer
---@param lowest integer? 1 if nil.
---@param blanks string? Other spellings of tile 0.
---@param what string? Names one of them in an error.
---@return integer, integer[]
function scan.permutation(text, position, count, lowest, blanks, what)
  local after, tiles = helpers.permutation(text, position, count, lowest or 1, blanks or "")
  if #tiles < count then
    refuse_tile(text, after, tiles, count, lowest or 1, blanks or "", what or "a number")
  end
  return after, tiles
end

return scan

-- The scanner for drawings: rows of any length in which spaces count, perhaps among prose.
local fault, symbols = require "engine.fault", require "engine.symbols"
local scan_grid = require "engine.scan_grid"

---@class DrawingFormat
---@field symbols string What a cell may hold, besides a space.
---@field limit integer? The most rows and columns. 1,000 if nil.
---@field once string? Symbols that must each occur exactly once.
---@field run_lengths boolean? Whether "3ab" is "aaab", "2(ab)" is "abab", and "|" ends a row.
---@field frame string? A symbol that every row holds. Lines that are not rows are then prose.
---@field comment string[]? How the first and last lines of a block of prose begin.

local DEFAULT_LIMIT, TAB_WIDTH, DEEPEST_GROUP, MOST_SPOILED = 1000, 8, 16, 50

local drawings = {}

---@param text string
---@param position integer
---@return string line Without the spaces that end it.
---@return integer next_line
local function line_at(text, position)
  local after = text:find("\n", position, true) or #text + 1
  local last = after - 1
  while last >= position and (text:byte(last) == 32 or text:byte(last) == 9) do
    last = last - 1
  end
  return text:sub(position, last), math.min(after + 1, #text + 1)
end

---@param line string
---@param format DrawingFormat
---@return boolean
local function is_row(line, format)
  local frame = line:find(format.frame, 1, true)
  if not frame or line:find "%d$" then return false end
  local is_numbered_title = line:find("^ *%d", frame + 1)
    and not line:find(format.frame, frame + 1, true)
  local others = line:gsub(symbols.pattern[format.symbols], "")
  return not is_numbered_title and not others:find(format.run_lengths and "[^%s%d|()]" or "%S")
end

---Whether a line is more like a row with a mistake than like prose: it begins with the frame, and
---has mostly symbols and no word.
---@param line string
---@param format DrawingFormat
---@return boolean
local function is_spoiled(line, format)
  if line:match(format.run_lengths and "[^%s%d]" or "%S") ~= format.frame then return false end
  local rest, good = line:gsub(symbols.pattern[format.symbols], " ")
  rest = rest:gsub("[%d|()]", " "):gsub("[\194-\244][\128-\191]*", "??")
  local _, bad = rest:gsub("%S+", "")
  return bad > 0 and good > bad and not rest:find "%S%S%S"
end

---Whether a row comes next, perhaps after some with mistakes, which are then rows too.
---@param text string
---@param position integer
---@param format DrawingFormat
---@return boolean
local function continues(text, position, format)
  local line, after = line_at(text, position)
  if not format.frame then return line ~= "" end
  for _ = 1, MOST_SPOILED do
    if not is_spoiled(line, format) then break end
    line, after = line_at(text, after)
  end
  return is_row(line, format)
end

---A line that is all frame, with no row below it, is a rule across the page.
---@param text string
---@param position integer
---@param format DrawingFormat
---@return boolean
local function begins_drawing(text, position, format)
  local line, after = line_at(text, position)
  if not format.frame then return line ~= "" end
  if not is_row(line, format) then
    return format.run_lengths and line:find "^[^|]*|[^|]*|" and is_spoiled(line, format) or false
  end
  local is_rule = line:gsub(symbols.pattern[" \t" .. format.frame], "") == ""
  return not is_rule or continues(text, after, format)
end

---@param line string
---@param start string
---@return boolean
local function begins_with(line, start) return line:sub(1, #start):lower() == start:lower() end

---The position after a block of comment, or `position` itself if the block is never closed.
---@param text string
---@param position integer The line after the one that opens it.
---@param comment string[]
---@return integer
local function skip_comment(text, position, comment)
  local line, after = "", position
  while after <= #text and not begins_with(line, comment[1]) do
    line, after = line_at(text, after)
    if begins_with(line, comment[2]) then return after end
  end
  return position
end

---The beginning of the next line that belongs to a drawing, or the end of the text.
---@param text string
---@param position integer
---@param format DrawingFormat
---@return integer
function drawings.skip_prose(text, position, format)
  while position <= #text do
    local line, after = line_at(text, position)
    if begins_drawing(text, position, format) then break end
    local opens = format.comment and begins_with(line, format.comment[1])
    position = opens and skip_comment(text, after, format.comment) or after
  end
  return position
end

---A drawing while it is being read.
---@class Sketch
---@field text string
---@field format DrawingFormat
---@field limit integer
---@field cells string[][]
---@field places integer[][] Where each cell stands in the text.

---@param sketch Sketch
---@param position integer
local function add_row(sketch, position)
  if #sketch.cells == sketch.limit then
    fault.expected(sketch.text, position, "at most " .. fault.counted(sketch.limit, "row"), "more")
  end
  sketch.cells[#sketch.cells + 1], sketch.places[#sketch.places + 1] = {}, {}
end

---@param sketch Sketch
---@param symbol string
---@param position integer
local function add_cell(sketch, symbol, position)
  local cells, places = sketch.cells[#sketch.cells], sketch.places[#sketch.places]
  if #cells == sketch.limit then
    local wanted = "a row of at most " .. fault.counted(sketch.limit, "cell")
    fault.expected(sketch.text, position, wanted, "more")
  end
  cells[#cells + 1], places[#places + 1] = symbol, position
end

local add_span

---Adds one symbol or one group in brackets, and returns the position after it.
---@param sketch Sketch
---@param position integer
---@param last integer The end of the line.
---@param depth integer
---@return integer
local function add_item(sketch, position, last, depth)
  local text, format = sketch.text, sketch.format
  local symbol = position <= last and text:sub(position, position) or ""
  if symbol == " " or symbol:find(symbols.pattern[format.symbols]) then
    add_cell(sketch, symbol, position)
  elseif symbol == "\t" then
    repeat
      add_cell(sketch, " ", position)
    until #sketch.cells[#sketch.cells] % TAB_WIDTH == 0
  elseif format.run_lengths and symbol == "|" then
    add_row(sketch, position)
  elseif format.run_lengths and symbol == "(" and depth < DEEPEST_GROUP then
    position = add_span(sketch, position + 1, last, depth + 1)
    if position > last then fault.expected_symbol(text, position, '")"') end
  else
    fault.expected_symbol(text, position, symbols.named(format.symbols))
  end
  return position + 1
end

---Adds items up to the end of the line or of the group, and returns where that is.
---@param sketch Sketch
---@param position integer
---@param last integer
---@param depth integer
---@return integer
function add_span(sketch, position, last, depth)
  local text = sketch.text
  repeat
    local digits = sketch.format.run_lengths and text:match("^[1-9]%d*", position) or ""
    local item = position + #digits
    for _ = 1, math.min(tonumber(digits) or 1, sketch.limit + 1) do
      position = add_item(sketch, item, last, depth)
    end
  until position > last or depth > 0 and text:sub(position, position) == ")"
  return position
end

---@param text string
---@param position integer The beginning of a line.
---@return string line The one above; "" if there is none.
---@return integer begin
local function line_above(text, position)
  local begin = math.max(position - 1, 1)
  while begin > 1 and text:byte(begin - 1) ~= 10 do
    begin = begin - 1
  end
  return position > 1 and line_at(text, begin) or "", begin
end

---A "Title:" line below a drawing; or else the prose above it, unless that hangs on the drawing
---before; or else the line below.
---@param text string
---@param first integer
---@param after integer
---@param format DrawingFormat
---@return string?
local function find_title(text, first, after, format)
  local below, next_line = line_at(text, after)
  local line = below
  while line ~= "" and not is_row(line, format) do
    if begins_with(line, "Title:") then return line:match "^%a+: *(.*)" end
    line, next_line = line_at(text, next_line)
  end
  local above, begin = line_above(text, first)
  local touches = above ~= ""
  while above == "" and begin > 1 do
    above, begin = line_above(text, begin)
  end
  local is_taken = not touches and is_row(line_above(text, begin), format)
  line = (above == "" or is_row(above, format) or is_taken) and below or above
  return not is_row(line, format) and line:gsub("^Title:", ""):match "[^;%s].*" or nil
end

---@param text string
---@param position integer
---@param format DrawingFormat
---@return integer, Rows
function drawings.drawing(text, position, format)
  position = drawings.skip_prose(text, position, format)
  if position > #text then fault.expected(text, position, "a drawing") end
  ---@type Sketch
  local sketch =
    { text = text, format = format, limit = format.limit or DEFAULT_LIMIT, cells = {}, places = {} }
  local first, whole = position, nil
  repeat
    local line, after = line_at(text, position)
    add_row(sketch, position)
    add_span(sketch, position, position + #line - 1, 0)
    if whole == nil then whole = #sketch.cells > 2 end -- Several rows on a line are all there is.
    if #sketch.cells[#sketch.cells] == 0 then -- The line ended with "|": the drawing goes on.
      sketch.cells[#sketch.cells], sketch.places[#sketch.places], whole = nil, nil, false
    end
    position = after
  until whole or not continues(text, position, format)
  local rows, places = {}, sketch.places
  for number, cells in ipairs(sketch.cells) do
    rows[number] = table.concat(cells)
  end
  function rows.locate(row, column)
    local row_places = places[row] or {}
    return row_places[column] or row_places[#row_places] or first
  end
  rows.title = format.frame and find_title(text, first, position, format)
  if format.once then scan_grid.require_once(rows, format.once) end
  return position, rows
end

return drawings

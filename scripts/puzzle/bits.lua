-- Integers as sets of up to 64 bits, numbered from 0. Hooks may call all of these.
local bits = {}

---@param mask integer
---@return integer # How many bits are set.
function bits.count(mask)
  mask = mask - (mask >> 1 & 0x5555555555555555)
  mask = (mask & 0x3333333333333333) + (mask >> 2 & 0x3333333333333333)
  return ((mask + (mask >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56
end

---@param mask integer
---@return integer # The number of the lowest bit that is set; 64 if there is none.
function bits.lowest(mask) return bits.count(~mask & (mask - 1)) end

---@param mask integer
---@return integer # The number of the highest bit that is set; -1 if there is none.
function bits.highest(mask)
  for power = 0, 5 do
    mask = mask | mask >> (1 << power)
  end
  return bits.count(mask) - 1
end

---@param count integer
---@return integer # The mask of bits 0 to count - 1.
function bits.first(count) return (1 << count) - 1 end

---@param mask integer
---@param previous integer
---@return integer?
local function next_bit(mask, previous)
  local rest = mask & -1 << previous + 1
  if rest ~= 0 then return bits.lowest(rest) end
end

---`for bit in bits.each(mask)` gives the number of each bit that is set, from the lowest.
---@param mask integer
---@return fun(mask: integer, previous: integer): integer?
---@return integer
---@return integer
function bits.each(mask) return next_bit, mask, -1 end

---@param mask integer
---@param map table<integer, integer> Where each bit goes.
---@return integer
function bits.map(mask, map)
  local image = 0
  for bit in bits.each(mask) do
    image = image | 1 << map[bit]
  end
  return image
end

---The bits of `open` that steps of 1 and of `width` join to those of `seed`. On a board with
---`width` bits to a row and a border, that is a flood fill.
---@param seed integer
---@param open integer
---@param width integer
---@return integer
function bits.flood(seed, open, width)
  local before = 0
  while seed ~= before do
    before = seed
    seed = seed | (seed << 1 | seed >> 1 | seed << width | seed >> width) & open
  end
  return seed
end

---For a board without a border, whose bits run row after row. Returns a function that gives the
---cells that have one of `cells` to their west, to their east, to their north and to their south.
---@param rows integer
---@param columns integer
---@return fun(cells: integer): integer, integer, integer, integer
function bits.sides(rows, columns)
  local board, west_edge = bits.first(rows * columns), 0
  for row = 0, rows - 1 do
    west_edge = west_edge | 1 << row * columns
  end
  local not_west, not_east = board & ~west_edge, ~(west_edge << columns - 1)
  return function(cells)
    return cells << 1 & not_west, cells >> 1 & not_east, cells << columns & board, cells >> columns
  end
end

---@param text string
---@param symbol string
---@return integer # A mask with bit i - 1 set wherever character i is `symbol`.
function bits.where(text, symbol)
  local mask, wanted = 0, symbol:byte()
  for at = 1, #text do
    if text:byte(at) == wanted then mask = mask | 1 << at - 1 end
  end
  return mask
end

return bits

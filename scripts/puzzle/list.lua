-- Lists. Those that take a list also take an array of a state.
local list = {}

---@generic T
---@param count integer
---@param make T|fun(index: integer): T
---@return T[] # make(1) to make(count); or `count` times `make`, if that is no function.
function list.of(count, make)
  local items = {}
  for index = 1, count do
    if type(make) == "function" then
      items[index] = make(index)
    else
      items[index] = make
    end
  end
  return items
end

---@generic T, U
---@param items T[]
---@param change fun(item: T, index: integer): U? Returns nil to leave an item out.
---@return U[]
function list.map(items, change)
  local changed = {}
  for index, item in ipairs(items) do
    changed[#changed + 1] = change(item, index)
  end
  return changed
end

---@param items any[]
---@param wanted any
---@return integer # The first place that holds `wanted`; 0 if none does.
function list.find(items, wanted)
  for index = 1, #items do
    if items[index] == wanted then return index end
  end
  return 0
end

---@param items integer[]
---@param ignored integer? A value to leave out.
---@return integer # The number of pairs that are out of order.
function list.inversions(items, ignored)
  local count = 0
  for later = 2, #items do
    local item = items[later]
    if item ~= ignored then
      for earlier = 1, later - 1 do
        local other = items[earlier]
        count = count + (other > item and other ~= ignored and 1 or 0)
      end
    end
  end
  return count
end

---Puts a list in random order, and returns it.
---@generic T
---@param items T[]
---@param random fun(highest: integer): integer
---@return T[]
function list.shuffle(items, random)
  for last = #items, 2, -1 do
    local other = random(last)
    items[last], items[other] = items[other], items[last]
  end
  return items
end

---Every map of the integers `first` to `last` onto themselves, but the identity.
---@param first integer
---@param last integer
---@return table<integer, integer>[]
function list.permutations(first, last)
  local maps = { {} }
  for new = first, last do
    for index = 1, #maps do
      local map = maps[index]
      map[new] = new
      for other = first, new - 1 do
        local swapped = table.move(map, first, new, first, {})
        swapped[new], swapped[other] = map[other], new
        maps[#maps + 1] = swapped
      end
    end
  end
  table.remove(maps, 1)
  return maps
end

return list

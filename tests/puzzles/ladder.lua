-- A word ladder. A case is a line of words: the first, the last, then the rest of the dictionary.
local field, lpeg = require "puzzle.field", require "lpeg"

local word = lpeg.S " \t" ^ 0 * lpeg.C(lpeg.R "az" ^ 1)

local ALPHABET = "abcdefghijklmnopqrstuvwxyz"

local function difference(a, b)
  local count = 0
  for i = 1, #a do
    if a:sub(i, i) ~= b:sub(i, i) then count = count + 1 end
  end
  return count
end

local function setup(words)
  local index = {}
  for i, text in ipairs(words) do
    index[text] = i
  end
  return {
    state = { word = field.range(1, #words) },
    start = { word = 1 },
    moves = function(here, move)
      local current = words[here.word]
      for i = 1, #current do
        for letter = 1, #ALPHABET do
          local changed = current:sub(1, i - 1)
            .. ALPHABET:sub(letter, letter)
            .. current:sub(i + 1)
          if changed ~= current and index[changed] then move(changed).word = index[changed] end
        end
      end
    end,
    goal = function(here) return words[here.word] == words[2] end,
    heuristic = function(here) return difference(words[here.word], words[2]) end,
  }
end

return {
  name = "ladder",
  case = lpeg.Ct(word ^ 2),
  setup = setup,
  examples = {
    { input = "cold warm cord card ward worm word wold", cost = 4 },
    { input = "hit cog hot dot dog", cost = 4, answer = "hot dot dog cog" },
    { input = "cat dog cot", unsolvable = true },
  },
}

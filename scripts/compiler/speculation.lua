-- Moves without branches. Whether a move is legal is hard to predict, and a wrong prediction costs
-- more than the move. So where an `if` only makes one small move, the quick hook makes it anyway,
-- and then counts it or not. A check that fails on the way matters only if the move was wanted.

---@class compiler.Walk
local Walk = require "compiler.walk"

local MAX_LINES = 14
local STRAIGHT = { ["local"] = true, assign = true, perform = true }

---Records something that code does, beyond working out a value.
---@param kind "move"|"write"|"loop"|"other"
function Walk:note(kind)
  local program = self.program
  if self.reachable then
    table.insert(program.events, { kind = kind, nesting = program.nesting })
  end
end

---@param mark integer The number of events at some earlier point.
---@return boolean
function Walk:has_looped_since(mark)
  for place = mark + 1, #self.program.events do
    if self.program.events[place].kind == "loop" then return true end
  end
  return false
end

---@param events { kind: string, nesting: integer }[]
---@param mark integer
---@param nesting integer
---@return boolean # Whether they are one move that is always made, and then writes to it.
local function is_one_move(events, mark, nesting)
  local first = events[mark + 1]
  for place = mark + 2, #events do
    if events[place].kind ~= "write" then return false end
  end
  return first ~= nil and first.kind == "move" and first.nesting == nesting
end

---Writes `if condition then body end`.
---@param condition compiler.Value
---@param body compiler.Node[]
function Walk:guarded(condition, body)
  local program, straight = self.program, #condition.type == 2
  for _, node in ipairs(body) do
    straight = straight and STRAIGHT[node.kind]
  end
  local opening, mark, lines_before = self:line(), #program.events, program.line_count
  local header = #self.lines + 1
  self:branch(condition, function()
    self:statements(body)
    straight = straight and self.reachable and program.line_count - lines_before <= MAX_LINES
    if not (straight and is_one_move(program.events, mark, program.nesting)) then return end
    local wanted, count, skip = self:fresh "wanted", self:fresh "count", self:fresh "skip"
    opening.text = ("bool %s = %s; size_t %s = c->count;"):format(
      wanted,
      condition.code:gsub("([&|])%1", "%1"),
      count
    )
    self.lines[header].text = ("if (SPECULATES(c) || %s) {"):format(wanted)
    for place = header + 1, #self.lines do
      local line = self.lines[place]
      line.text = line.text
        and line.text
          :gsub("^CHECK%(", "TRY(" .. skip .. ", ")
          :gsub("^return false;", "goto " .. skip .. ";")
    end
    self:line("CONCLUDE(%s, %s, %s);", skip, wanted, count)
  end)
end

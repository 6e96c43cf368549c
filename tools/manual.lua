-- Turns docs/command.md into the manual page. It knows only the Markdown that the page uses:
-- headings, paragraphs, lists, tables and fenced blocks.
-- Usage: lua manual.lua VERSION <docs/command.md >engine.1

---@param text string
---@return string
local function literal(text)
  local escapes = { ["\\"] = "\\e", ["-"] = "\\-", ["'"] = "\\(aq" }
  return (text:gsub("[\\'-]", escapes):gsub("^%.", "\\&."))
end

---@param text string
---@return string
local function prose(text)
  text = literal((text:gsub("%[([^]]*)%]%([^)]*%)", "%1")))
  return (text:gsub("`(.-)`", "\\fB%1\\fR"):gsub("%*%*(.-)%*%*", "\\fI%1\\fR"))
end

---A table's row becomes a tagged paragraph.
---@param line string
local function print_row(line)
  local cells = {}
  for cell in line:gsub("\\|", "\0"):sub(2):gmatch "%s*(.-)%s*|" do
    cells[#cells + 1] = prose((cell:gsub("\0", "|")))
  end
  print(".TP\n" .. cells[1] .. "\n" .. table.concat(cells, ": ", 2))
end

print(('.TH ENGINE 1 "" "Puzzle Engine %s" "User Commands"'):format(arg[1]))
print ".SH NAME\nengine \\- solve puzzles whose rules are written in Lua"

local fenced, in_table, after_gap = false, false, false
for line in io.lines() do
  if line:match "^```" then
    fenced = not fenced
    print(fenced and ".PP\n.RS 4\n.EX" or ".EE\n.RE")
  elseif fenced then
    print(literal(line))
  elseif line:match "^##" then
    print(".SH " .. prose(line:match "^#+ (.*)":upper()))
  elseif line:match "^|" then
    if in_table then print_row(line) end
    in_table = in_table or line:match "^| %-" ~= nil
  elseif line:match "^%- " then
    print(".IP \\(bu 2\n" .. prose(line:sub(3)))
  elseif line ~= "" and not line:match "^# " then
    print((after_gap and ".PP\n" or "") .. prose(line:match "^%s*(.*)"))
  end
  after_gap = line == ""
  in_table = in_table and not after_gap
end

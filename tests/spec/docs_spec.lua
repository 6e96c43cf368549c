-- Runs the examples in the README and in docs/. docs/building.md describes the kinds of block.
local support = require "support"

local function blocks_of(page)
  local blocks, open = {}, nil
  for number, line in ipairs(support.lines(support.read(page))) do
    local indent, language, argument = line:match "^(%s*)```(%S*)%s*(.-)%s*$"
    if indent and open then
      open.text, open = table.concat(open, "\n") .. "\n", nil
    elseif indent then
      open = { line = number, indent = #indent, language = language, argument = argument }
      blocks[#blocks + 1] = open
    elseif open then
      open[#open + 1] = line:sub(open.indent + 1)
    end
  end
  assert(not open, page .. ": a block is never closed")
  return blocks
end

--- Whether `text` is `expected`, in which "..." stands for anything.
local function fits(text, expected)
  local pieces = {}
  expected = expected:gsub("%f[^\n%z]%.%.%.\n", "...")
  for piece in (expected .. "..."):gmatch "(.-)%.%.%." do
    pieces[#pieces + 1] = piece
  end
  if #pieces == 1 then return text == expected end
  local at, last = #pieces[1] + 1, pieces[#pieces]
  for index = 2, #pieces - 1 do
    local _, stop = text:find(pieces[index], at, true)
    if not stop then return false end
    at = stop + 1
  end
  local last_at = #text - #last + 1
  return text:sub(1, #pieces[1]) == pieces[1] and last_at >= at and text:sub(last_at) == last
end

local function without_trailing_spaces(text)
  return (text:gsub("[ \t]+\n", "\n"):gsub("%s*$", "\n", 1))
end

local function commands_of(block)
  local commands, last = {}, nil
  for _, line in ipairs(block) do
    if last and last.line:match "\\$" then
      last.line = last.line .. "\n" .. line
    elseif line:match "^%$ " then
      last = { line = line:sub(3), output = "", code = 0 }
      commands[#commands + 1] = last
    elseif line:match "^%[exit %d+%]$" then
      last.code = tonumber(line:match "%d+")
    else
      assert(last, "a console block begins with a command").output = last.output .. line .. "\n"
    end
  end
  return commands
end

local function run_console(block, folder)
  local env = { PATH = support.build .. ":" .. os.getenv "PATH" }
  for _, command in ipairs(commands_of(block)) do
    local run = support.shell("exec 2>&1\n" .. command.line, { folder = folder, env = env })
    local complaint = ("$ %s\n%s[exit %d]"):format(command.line, run.stdout, run.code)
    local output, expected =
      without_trailing_spaces(run.stdout), without_trailing_spaces(command.output)
    assert(run.code == command.code and fits(output, expected), complaint)
  end
end

local function check_excerpt(block, path)
  local function flat(text) return (("\n" .. text):gsub("\n%s+", "\n")) end
  assert(
    fits(flat(support.read(path)), "..." .. flat(block.text):sub(2) .. "..."),
    "not in " .. path
  )
end

local function check_lua(block)
  local chunk, problem = load(block.text, "=example")
  assert(chunk or load("return {" .. block.text .. "}"), problem)
  if block.argument == "" and block.text:match "\nreturn {.*examples" then
    local run = support.run { "check", support.file("example.lua", block.text) }
    assert(run.code == 0, run.stdout .. run.stderr)
  end
end

local function workspace()
  local folder = support.folder()
  local link =
    'for name in puzzles docs engine tests; do ln -s "$ROOT/$name" .; done; ln -s "$BUILD" build'
  support.shell(link, { folder = folder, env = { ROOT = support.root, BUILD = support.build } })
  return folder
end

local function run_block(block, folder)
  local source = block.argument:match "^from=(.*)"
  if source then return check_excerpt(block, source) end
  if block.language == "console" then return run_console(block, folder) end
  if block.language == "lua" then check_lua(block) end
  if block.argument ~= "" then support.write(folder .. "/" .. block.argument, block.text) end
end

describe("the examples in #plain", function()
  for _, page in ipairs(support.glob "README.md docs/*.md") do
    it(page, function()
      local folder, faults = workspace(), {}
      for _, block in ipairs(blocks_of(page)) do
        local passed, fault = pcall(run_block, block, folder)
        if not passed then faults[#faults + 1] = ("%s:%d: %s"):format(page, block.line, fault) end
      end
      assert(#faults == 0, table.concat(faults, "\n\n"))
    end)
  end
end)

describe("the links in", function()
  for _, page in ipairs(support.glob "README.md docs/*.md") do
    it(page, function()
      local prose = support.read(page):gsub("```.-```", ""):gsub("`[^`\n]*`", "")
      for target in prose:gmatch "%]%(([^)#:]+)[#)]" do
        local path = (page:match "^.*/" or "") .. target
        assert(
          require("lfs").attributes(path),
          page .. " links to " .. path .. ", which is missing"
        )
      end
    end)
  end
end)

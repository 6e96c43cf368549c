local support, workbench = require "support", require "support.workbench"

local UP, DOWN, RIGHT, LEFT = "\27[A", "\27[B", "\27[C", "\27OD"
local ROOM = "; A \27[2Jroom\n#######\n#     #\n#@$.  #\n#     #\n#######\n\n6#|#@-$.#|6#\n"

--- `steps` alternates keys to type, or a step of the driver's, with text to wait for.
local function play(puzzle, input, steps, ...)
  local script = { { "await", "0 moves" } }
  for index, step in ipairs(steps) do
    script[index + 1] = type(step) == "table" and step
      or { index % 2 == 1 and "type" or "await", step }
  end
  local command = { support.engine, "play", puzzle, support.file("cases", input), ... }
  return workbench.drive("terminal.py", command, script)
end

local function sokoban(steps) return play("puzzles/sokoban.lua", ROOM, steps) end

local function assert_restored(game, code)
  assert.equal(code, game.code, game.output)
  assert.same({ "changed", "usual" }, { game.modes[1], game.modes[#game.modes] })
  assert.matches("\27%[%?25h\27%[%?1049l[^\27]*$", game.output)
end

describe("engine play", function()
  it("moves by the arrow keys, and prints the moves on quitting", function()
    local game = sokoban { UP .. RIGHT, "2 moves", LEFT .. DOWN, "4 moves", RIGHT, "Solved!", "q" }
    assert.matches("# @   #\n  # $.  #", game.screens[2], 1, true)
    assert.matches("Solved after 5 moves: urldR", game.output)
    assert_restored(game, 0)
  end)

  it(
    "refuses a step into a wall",
    function()
      assert.matches("\n0 moves", sokoban({ LEFT, "No move goes that way", "q" }).screens[2])
    end
  )

  it("warns at a dead end, until that is undone", function()
    local game = sokoban { UP .. RIGHT .. DOWN, "Dead end", "z?", "Hint", "q" }
    assert.matches("\n2 moves", game.screens[3])
    assert.not_matches("Dead end", game.screens[3])
    assert.matches("Not solved after 2 moves: ur", game.output)
  end)

  it("restarts, and goes on to the next case", function()
    local game =
      sokoban { UP .. RIGHT, "2 moves", "!", "0 moves", ">", "case 2", ">", "last case", "q" }
    assert.equal(game.screens[1], game.screens[3])
  end)

  it("gives hints that lead to the goal", function()
    local steps = { "?", "(2 to go)", "\r?", "Hint: r (1 to go)", "\r", "Solved!", "q" }
    assert.matches(
      "after 2 moves: rr",
      play("puzzles/eight.lua", "1 2 3 4 5 6 x 7 8", steps).output
    )
  end)

  it("has a menu, and takes typed names, where moves are no directions", function()
    local steps = { RIGHT, "[1-3]", "\r", "the last was 1-3", "3-2", "the last was 3-2", "q" }
    assert.matches("after 2 moves: 1%-3 3%-2", play("puzzles/hanoi.lua", "2 3", steps).output)
  end)

  it("keeps a title's control characters from the terminal", function()
    local game = sokoban { "q" }
    assert.matches("room", game.screens[1])
    assert.not_matches("\27[2J", game.output, 1, true)
  end)

  describe("restores the terminal", function()
    it("on Ctrl-C", function() assert_restored(sokoban { "\3" }, 130) end)
    it("on Ctrl-D", function() assert_restored(sokoban { "\4" }, 0) end)
    for name, number in pairs { SIGHUP = 1, SIGTERM = 15 } do
      it(
        "on " .. name,
        function() assert_restored(sokoban { { "signal", name } }, 128 + number) end
      )
    end

    it("while it is suspended", function()
      local game = sokoban { "\26", { "await_stop" }, { "signal", "SIGCONT" }, "0 moves", "q" }
      assert.same({ "changed", "usual", "changed", "usual" }, game.modes)
    end)

    local function failing(statement, ...)
      local hook = "%0 if here.cell ~= start then " .. statement .. " end"
      local puzzle = workbench.edited(
        "escape",
        "^",
        "local lpeg = require 'lpeg' ",
        "local function show%(here%)",
        hook
      )
      return play(puzzle, "1 3 9 @.^", { RIGHT }, ...)
    end

    it("before it reports a script's error", function()
      local game = failing "error 'no paint'"
      assert_restored(game, 1)
      assert.matches("1049l.*escape.lua:%d+: no paint", game.output)
    end)

    it("when a script is stuck past the time limit", function()
      local stuck = [[lpeg.match({ "a" * lpeg.V(1) * "b" + "a" * lpeg.V(1) + "" }, ("a"):rep(60))]]
      assert_restored(failing(stuck, "--time-limit=1"), 3)
    end)
  end)

  it("takes keys from a pipe, and then sends no control sequences", function()
    local run = support.run({ "play", "puzzles/sokoban.lua", support.file("cases", ROOM) }, "urD!R")
    assert.matches("Dead end.*Solved after 1 move: R\n$", run.stdout)
    assert.not_matches("\27", run.stdout)
  end)
end)

describe("a hint in engine play", function()
  it("picks the right one of several moves with one name", function()
    local arguments = { "play", workbench.pancakes '"flip"', support.file("case", "3 1 3 2") }
    assert.matches("Solved after 3 moves", support.run(arguments, ("?\n"):rep(3)).stdout)
  end)
end)

local support = require "support"

describe("--shard", function()
  local rows = {}
  for size = 2, 12 do
    rows[#rows + 1] = ("%d B%s %sB\n"):format(size, ("W"):rep(size - 1), ("W"):rep(size - 1))
  end
  local input = support.file("rows.txt", table.concat(rows))

  local function without_stats(run)
    assert.equal(0, run.code, run.stderr)
    local results = support.json(run.stdout)
    for _, result in ipairs(results) do
      result.stats = nil
    end
    return results
  end

  for name, arguments in pairs {
    solving = "puzzles/stones.lua " .. input,
    analyze = "analyze puzzles/stones.lua " .. input,
    ["a census"] = "analyze --census puzzles/stones.lua " .. input,
    ["a list of solutions"] = "analyze --solutions 2 puzzles/stones.lua " .. input,
    generate = "generate puzzles/escape.lua --count 11 --min-cost 15",
  } do
    it("spreads " .. name .. " over GNU parallel, to be merged in order", function()
      local whole = without_stats(support.run("--json " .. arguments))
      assert.equal(11, #whole)
      local recipe = 'parallel "$ENGINE" --json --shard {}/3 %s ::: 1 2 3 | sort -k2,2n'
      local merged = support.shell(recipe:format(arguments), { env = { HOME = support.folder() } })
      assert.same(whole, without_stats(merged))
      local second = without_stats(support.run("--json --shard 2/5 " .. arguments))
      assert.same({ whole[2], whole[7] }, second)
      assert.same({}, without_stats(support.run("--json --shard 12/12 " .. arguments)))
    end)
  end

  it("is refused by the verbs that would ignore it", function()
    for _, verb in ipairs { "check", "play", "report" } do
      local run = support.run { verb, "--shard=1/2", "puzzles/stones.lua", input }
      assert.same({ 2, "" }, { run.code, run.stdout })
      assert.matches("--shard does not apply to " .. verb, run.stderr, 1, true)
    end
  end)
end)

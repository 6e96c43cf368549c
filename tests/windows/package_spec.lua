-- What `make windows` makes, and the sources under other compilers for Windows.
local support = require "support"
local quote = support.quote

local PACKAGE, BUILD, MINGW = os.getenv "PACKAGE", os.getenv "NATIVE_BUILD", os.getenv "MINGW_CC"
local ANSWER = "ullddrurdllurdruldr"

local function succeed(line)
  local ran = support.shell(line, { timeout = 600 })
  assert.equal(0, ran.code, ran.stderr)
  return ran.stdout
end

describe("the package", function()
  local function names_in(file, pattern)
    local names = {}
    for name in succeed("objdump -p " .. quote(PACKAGE .. "/" .. file)):gmatch(pattern) do
      names[#names + 1] = name:lower()
    end
    table.sort(names)
    return names
  end

  it("needs no DLL but its own and the system's", function()
    local NEEDED = "DLL Name: (%S+)%.dll"
    assert.same({ "advapi32", "kernel32", "msvcrt" }, names_in("puzzle_engine.dll", NEEDED))
    assert.same(
      { "advapi32", "kernel32", "msvcrt", "puzzle_engine" },
      names_in("engine.exe", NEEDED)
    )
  end)

  it("exports what the library does on Linux", function()
    local listed = succeed("nm -gj --defined-only " .. BUILD .. "/puzzle_engine.o | LC_ALL=C sort")
    assert.same(support.lines(listed), names_in("puzzle_engine.dll", "\t%[ *%d+%] ([%w_]+)\n"))
  end)

  it("carries the notices", function()
    local notices = support.read(PACKAGE .. "/NOTICES.txt")
    for _, holder in ipairs {
      "PUC%-Rio",
      "LPeg",
      "Yann Collet",
      "mingw%-w64 project",
      "Lucent",
      "Lehtinen",
    } do
      assert.matches(holder, notices)
    end
  end)

  it("serves a host", function()
    local line = '%s -I"$PACKAGE/include" tests/windows/host.c "$PACKAGE/puzzle_engine.lib"'
      .. ' -o "$PACKAGE/host.exe" && wine "$PACKAGE/host.exe"'
    assert.equal(ANSWER, succeed(line:format(MINGW)))
  end)
end)

describe("the bundle", function()
  it("builds with MinGW, and serves a host", function()
    local line = "%s -Wall -Werror -I%s/bundle tests/windows/host.c %s/bundle/*.c -o %s && wine %s"
    local host = support.folder() .. "/host.exe"
    assert.equal(ANSWER, succeed(line:format(MINGW, BUILD, BUILD, host, host)))
  end)

  it("can do without parts of the system", function()
    for _, flags in ipairs { "-DPZ_NO_THREADS -DPZ_NO_DLOPEN", "-DPZ_NO_FILES" } do
      succeed(("%s -Wall -Werror -fsyntax-only %s %s/bundle/*.c"):format(MINGW, flags, BUILD))
    end
  end)
end)

describe("Clang, refusing what MSVC lacks, takes", function()
  local CLANG = "clang --target=x86_64-pc-windows-msvc -fgnuc-version=12 -fsyntax-only -I. "
    .. os.getenv "MINGW_FLAGS"
    .. " -Wno-everything -pedantic-errors -Werror=vla -Werror=implicit-function-declaration"
    .. " -isystem /usr/x86_64-w64-mingw32/include -include tests/windows/like_msvc.h "

  it("the library", function()
    local unit = [[printf '#include "%s"\n' engine/*/*.c | grep -v /os/ | ]]
    succeed(unit .. CLANG .. "-DWITH_XXHASH_H -x c -")
    succeed(CLANG .. "-DWITH_WINDOWS_H engine/os/windows.c")
  end)

  it("the command", function()
    succeed(CLANG .. "engine/hosts/cli/*.c puzzles/native/*.c")
    succeed(CLANG .. "-DWITH_WINDOWS_H engine/os/program/windows.c engine/os/program/arguments.c")
  end)

  it("what `engine compile` writes", function()
    for _, puzzle in ipairs { "escape", "rush", "sokoban" } do
      local rules = support.folder() .. "/rules.c"
      succeed(("%s/engine compile puzzles/%s.lua -o %s"):format(BUILD, puzzle, rules))
      succeed(CLANG .. rules)
    end
  end)
end)

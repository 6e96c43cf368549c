-- Runs busted in this interpreter: its own command starts whichever Lua is the system's default.
package.path = "tests/spec/?.lua;tests/spec/?/init.lua;" .. package.path
require "busted.runner" { standalone = false }

---@meta
-- The puzzle format, for editors and lua-language-server. docs/puzzle-format.md explains each key.

---A position: its fields, by the names that `state` gives them.
---@alias Position table<string, any>

---Adds a successor and returns it: a copy of the position, to edit. Where the rules are
---`estimated`, a move with an estimate may be skipped, and the result is then nil.
---@alias Move fun(label: any, cost: integer?, estimate: number?): Position

---@alias Random fun(first: integer?, last: integer?): integer

---What a symmetry does to a field. A record's has a FieldMap for each member that it changes.
---@class FieldMap
---@field values table<integer|boolean|string, integer|boolean|string>?
---@field places table<integer, integer>?
---@field from string?
---@field each FieldMap?
---@field transpose boolean?
---@field [string] any

---@class Pieces
---@field field string
---@field blank integer?
---@field absent integer?
---@field additive boolean?

---What `backward` returns.
---@class BackwardRules
---@field moves fun(here: Position, move: Move) Each undoes a move that leads here.
---@field goals table[]? Whole goal positions. Required, unless the rules' own goals are whole.
---@field prune (fun(here: Position): any)?
---@field guide (fun(here: Position): number, ...: number)?

---What `setup` returns.
---@class Rules
---@field state table<string, Field>
---@field start table|fun(case: any): table
---@field moves fun(here: Position, move: Move, selective: boolean)
---@field goal (table|fun(here: Position): any)? Required, unless there are `goals`.
---@field goals table[]?
---@field ends_at_goal boolean?
---@field legal (fun(there: Position): any)?
---@field heuristic (fun(here: Position): number)?
---@field guide (fun(here: Position): number, ...: number)? Lower is more promising.
---@field backward (fun(start: Position): BackwardRules)|false|nil
---@field prune (fun(here: Position): any)?
---@field unsolvable (boolean|fun(here: Position): any)?
---@field derive fun(state: Position)?
---@field settle fun(state: Position)?
---@field weighted boolean?
---@field estimated boolean?
---@field maximize boolean?
---@field reversible boolean?
---@field count boolean?
---@field optimal boolean? False if any solution will do.
---@field max_cost integer?
---@field symmetries table<string, FieldMap>[]?
---@field pieces Pieces?
---@field steps fun(here: Position, move: Move)?
---@field incidental string[]? Events that make no solution a different one.
---@field spell (fun(label: any, here: Position, there: Position): string)?
---@field show (fun(here: Position): string)?
---@field write (fun(here: Position): string?)?

---What `answer` is given.
---@class Result
---@field number integer
---@field solved boolean
---@field optimal boolean
---@field cost integer?
---@field score integer?
---@field count (integer|string)?
---@field moves string[]?
---@field states Position[]?

---@class Option
---@field about string?
---@field default (integer|number|boolean|string)?
---@field min number?
---@field max number?
---@field choices any[]?
---@field required boolean?

---@class Example
---@field input string
---@field options table<string, any>?
---@field cost integer?
---@field score integer?
---@field count (integer|string)?
---@field answer string?
---@field unsolvable boolean?

---One small change to a case.
---@class Edit
---@field name string
---@field text string|fun(): string The whole of the edited case.
---@field row integer? Its place in the drawing of `show`, from 1.
---@field column integer?
---@field for_generate boolean? Whether `spare` passes over it.

---What `fitness` is given.
---@class Figures
---@field cost integer Nil where the rules maximize.
---@field score integer Nil unless they do.
---@field states integer
---@field goals integer
---@field dead_ends integer
---@field shortest_solutions number
---@field difficulty number
---@field needs table<integer|string, string|boolean> A sorted list, which also maps each to true.
---@field solution table<string, boolean>[] The events of each move of a best solution.
---@field events table<string, integer> How many of those moves have an event.

---What a puzzle's file returns.
---@class Puzzle
---@field name string
---@field case Pattern|fun(options: table): Pattern
---@field setup fun(case: any, options: table): Rules
---@field about string?
---@field shared (boolean|fun(case: any): string|number)?
---@field answer (fun(result: Result, case: any): string|number)?
---@field read_answer (fun(input: Input, case: any, options: table): string[]?)?
---@field options table<string, Option>?
---@field examples Example[]?
---@field legend table<string|integer, string>? Roles, by set of symbols.
---@field propose (fun(random: Random, options: table): string)?
---@field fitness (fun(level: Figures, case: any, options: table): number|false|nil)?
---@field edits fun(case: any, edit: fun(edit: Edit), options: table)?

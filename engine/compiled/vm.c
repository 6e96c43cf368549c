/* Loads a program for the virtual machine, and offers it as hooks. */
#include "compiled/vm.h"

#include "compiled/vm_run.h"

struct vm_program {
  memory *memory;
  profiler *profiler;
  rt_code hooks[HOOK_STEPS]; /* With no `run` for one that it lacks. */
  bool quick_heuristic;
  size_t function_count;
  vm_function functions[];
};

/* ---- Loading ----
 *
 * Every key that is read is a constant of the emitter's, so Lua need not allocate it. */

typedef struct vm_form {
  const char *name, *operands;
  int variants; /* Those that it has. */
} vm_form;

#define VM_PLAIN_FORM(name, operands, action) {#name, operands, 0},
#define VM_UNARY_FORM(name, operands, action) {#name, operands, VM_CHAINED},
#define VM_BINARY_FORM(name, operands, action) {#name, operands, VM_CHAINED | VM_IMMEDIATE},
static const vm_form VM_FORMS[] = {VM_INSTRUCTIONS(VM_PLAIN_FORM, VM_UNARY_FORM, VM_BINARY_FORM)};

/* These read a field of the table on top of the stack. */
static lua_Integer vm_integer_field(lua_State *lua, const char *key) {
  lua_getfield(lua, -1, key);
  lua_Integer value = lua_tointeger(lua, -1);
  lua_pop(lua, 1);
  return value;
}

static bool vm_flag_field(lua_State *lua, const char *key) {
  lua_getfield(lua, -1, key);
  bool value = lua_toboolean(lua, -1);
  lua_pop(lua, 1);
  return value;
}

/* The table keeps the string alive. */
static const char *vm_text_field(lua_State *lua, const char *key) {
  lua_getfield(lua, -1, key);
  const char *text = lua_tostring(lua, -1);
  lua_pop(lua, 1);
  return text;
}

/* What a `mark` names: a line, or else the hook's own work. NULL: no memory. */
static profile_spot *vm_find_spot(lua_State *lua, profiler *profiler) {
  hook owner = (hook)(vm_integer_field(lua, "hook") - 1);
  const char *file = vm_text_field(lua, "file");
  if (!file) return &profiler->hooks[owner].native;
  return profiler_add_line(profiler, owner, file, vm_integer_field(lua, "line"),
                           vm_text_field(lua, "note"));
}

static vm_opcode vm_find_opcode(const char *name) {
  vm_opcode opcode = 0;
  while (opcode < VM_OPCODES &&
         (*name != *VM_FORMS[opcode].name || strcmp(name, VM_FORMS[opcode].name) != 0))
    opcode++;
  return opcode;
}

/* Turns a constant into the register that holds it. */
static bool vm_add_constant(memory *memory, vm_function *function, rt_int *word) {
  size_t place = 0;
  while (place < function->constant_count && function->constants[place] != *word) place++;
  if (place == function->constant_count) {
    if (!RESERVE(memory, function->constants, place + 1)) return false;
    function->constants[function->constant_count++] = *word;
  }
  *word = (rt_int)(function->register_count + place);
  return true;
}

/* The instruction is on top of the stack. Returns the cells that it takes, or 0. */
static size_t vm_load_instruction(lua_State *lua, vm_program *program, vm_function *function,
                                  vm_cell *cells) {
  vm_opcode opcode = vm_find_opcode(vm_text_field(lua, "name"));
  if (opcode == VM_OPCODES) return 0;
  const vm_form *form = &VM_FORMS[opcode];
  size_t count = (size_t)lua_rawlen(lua, -1), listed = strlen(form->operands);
  if (count != listed && opcode != VM_OP_call && opcode != VM_OP_leave) return 0;
  int variant = vm_flag_field(lua, "is_chained") ? VM_CHAINED : 0;
  for (size_t i = 0; i < count; i++) {
    bool is_constant = lua_rawgeti(lua, -1, (lua_Integer)i + 1) == LUA_TNUMBER;
    rt_int *word = &cells[VM_HEAD_CELLS + i].word;
    *word = is_constant ? lua_tointeger(lua, -1) : vm_integer_field(lua, "number");
    lua_pop(lua, 1);
    if (!is_constant || (i < listed && form->operands[i] == 'k')) continue;
    if (i == 1 && form->variants & VM_IMMEDIATE)
      variant |= VM_IMMEDIATE;
    else if (!vm_add_constant(program->memory, function, word))
      return 0;
  }
  if (opcode == VM_OP_mark) {
    cells[VM_HEAD_CELLS].word = RT_ADDRESS(vm_find_spot(lua, program->profiler));
    if (!cells[VM_HEAD_CELLS].word) return 0;
  }
  cells[0] = vm_handler(opcode, variant & form->variants);
  if (opcode == VM_OP_call)
    cells[1].callee = &program->functions[vm_integer_field(lua, "link") - 1];
  else if (vm_flag_field(lua, "target"))
    cells[1].target = function->code + vm_integer_field(lua, "link");
  else
    cells[1].word = vm_integer_field(lua, "link");
  return VM_HEAD_CELLS + count;
}

/* The function is on top of the stack. */
static bool vm_load_function(lua_State *lua, vm_program *program, vm_function *function) {
  function->register_count = (size_t)vm_integer_field(lua, "registers");
  function->code =
      memory_new(program->memory, (size_t)vm_integer_field(lua, "cells") * sizeof(vm_cell));
  if (!function->code) return false;
  vm_cell *next = function->code;
  for (size_t i = 0, count = (size_t)lua_rawlen(lua, -1); i < count; i++) {
    lua_rawgeti(lua, -1, (lua_Integer)i + 1);
    size_t cells = vm_load_instruction(lua, program, function, next);
    lua_pop(lua, 1);
    if (!cells) return false;
    next += cells;
  }
  return true;
}

/* What the emitter gave is on top of the stack. */
static bool vm_load_program(lua_State *lua, vm_program *program) {
  program->quick_heuristic = vm_flag_field(lua, "quick_heuristic");
  rt_code code = {vm_run, false, vm_flag_field(lua, "stateful"), vm_flag_field(lua, "interns"),
                  NULL};
  bool loaded = true;
  for (size_t i = 0; loaded && i < program->function_count; i++) {
    lua_rawgeti(lua, -1, (lua_Integer)i + 1);
    loaded = vm_load_function(lua, program, &program->functions[i]);
    lua_Integer hook = vm_integer_field(lua, "hook");
    code.program = &program->functions[i];
    if (hook) program->hooks[hook - 1] = code;
    lua_pop(lua, 1);
  }
  return loaded;
}

vm_program *vm_load(lua_State *compiler, int index, memory *memory, profiler *profiler) {
  if (!lua_checkstack(compiler, 8)) return NULL;
  size_t count = (size_t)lua_rawlen(compiler, index);
  vm_program *program = memory_new(memory, sizeof *program + count * sizeof(vm_function));
  if (!program) return NULL;
  program->memory = memory;
  program->profiler = profiler;
  program->function_count = count;
  lua_pushvalue(compiler, index);
  bool loaded = vm_load_program(compiler, program);
  lua_pop(compiler, 1);
  if (loaded) return program;
  vm_free(program);
  return NULL;
}

void vm_free(vm_program *program) {
  if (!program) return;
  for (size_t i = 0; i < program->function_count; i++) {
    memory_free(program->memory, program->functions[i].code);
    memory_free(program->memory, program->functions[i].constants);
  }
  memory_free(program->memory, program);
}

/* ---- Hooks ---- */

static const rt_code *vm_code(const pz_call *call, hook hook) {
  const rt_header *data = call->data;
  return &RT_POINTER(const vm_program, data->program)->hooks[hook];
}

static size_t vm_moves(pz_call *call, const pz_word *states, size_t count, pz_successors *out) {
  return rt_moves(call, vm_code(call, HOOK_MOVES), states, count, out);
}

static size_t vm_ask(pz_call *call, const pz_word *states, size_t count, int64_t *answers,
                     hook hook) {
  return rt_question(call, vm_code(call, hook), states, count, answers);
}

static size_t vm_edit(pz_call *call, pz_word *states, size_t count, hook hook) {
  return rt_edit(call, vm_code(call, hook), states, count);
}

#define VM_QUESTION(name, hook)                                                                    \
  static size_t name(pz_call *call, const pz_word *states, size_t count, int64_t *answers) {       \
    return vm_ask(call, states, count, answers, hook);                                             \
  }
VM_QUESTION(vm_goal, HOOK_GOAL)
VM_QUESTION(vm_heuristic, HOOK_HEURISTIC)
VM_QUESTION(vm_prune, HOOK_PRUNE)
VM_QUESTION(vm_unsolvable, HOOK_UNSOLVABLE)
VM_QUESTION(vm_legal, HOOK_LEGAL)

static size_t vm_derive(pz_call *call, pz_word *states, size_t count) {
  return vm_edit(call, states, count, HOOK_DERIVE);
}

static size_t vm_settle(pz_call *call, pz_word *states, size_t count) {
  return vm_edit(call, states, count, HOOK_SETTLE);
}

static size_t vm_guide(pz_call *call, const pz_word *states, size_t count, double *numbers) {
  return rt_question(call, vm_code(call, HOOK_GUIDE), states, count, numbers);
}

void vm_hooks(const vm_program *program, pz_hooks *hooks) {
  const rt_code *has = program->hooks;
  if (has[HOOK_MOVES].run) hooks->moves = vm_moves;
  if (has[HOOK_GOAL].run) hooks->goal = vm_goal;
  if (has[HOOK_HEURISTIC].run) hooks->heuristic = vm_heuristic;
  if (has[HOOK_PRUNE].run) hooks->prune = vm_prune;
  if (has[HOOK_UNSOLVABLE].run) hooks->unsolvable = vm_unsolvable;
  if (has[HOOK_DERIVE].run) hooks->derive = vm_derive;
  if (has[HOOK_SETTLE].run) hooks->settle = vm_settle;
  if (has[HOOK_LEGAL].run) hooks->legal = vm_legal;
  if (has[HOOK_GUIDE].run) hooks->guide = vm_guide;
  hooks->quick_heuristic = program->quick_heuristic;
}

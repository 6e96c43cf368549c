/* The virtual machine's code as it lies in memory, and the loop that runs it. */
#ifndef COMPILED_VM_RUN_H
#define COMPILED_VM_RUN_H

#include "compiled/runtime/hooks.h"
#include "compiled/vm_instructions.h"

#define VM_OPCODE(name, operands, action) VM_OP_##name,
typedef enum vm_opcode { VM_INSTRUCTIONS(VM_OPCODE, VM_OPCODE, VM_OPCODE) VM_OPCODES } vm_opcode;

/* A variant is a sum of the first two. */
enum { VM_CHAINED = 1, VM_IMMEDIATE = 2, VM_VARIANTS = 4 };

/* An instruction is its handler; then its result's register, its target or its callee; and then a
 * cell for each operand. */
typedef union vm_cell {
  const void *handler;
  rt_int word;
  const union vm_cell *target;
  const struct vm_function *callee;
} vm_cell;

enum { VM_HEAD_CELLS = 2 };

/* Its frame has the registers, of which the first are its parameters, and then the constants. */
typedef struct vm_function {
  vm_cell *code;
  rt_int *constants;
  size_t register_count, constant_count;
} vm_function;

/* The first cell of an instruction. */
vm_cell vm_handler(vm_opcode opcode, int variant);

/* The `run` of an rt_code whose `program` is a hook's vm_function. */
bool vm_run(rt_context *c, const rt_code *code, bool quickly);

#endif

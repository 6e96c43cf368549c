#!/usr/bin/env python3
"""Walks through a case by asking for hints, and draws each position. Needs only ctypes.

Usage: walk.py PUZZLE.lua CASE
"""
import ctypes
import os
import sys
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_int64, c_size_t, c_void_p

SOLVED = 1


class Advice(ctypes.Structure):
    _fields_ = [("outcome", c_int), ("limit", c_int), ("distance", c_int64), ("move", c_char_p)]


class EngineError(Exception):
    pass


library = ctypes.CDLL("libpuzzle_engine.so.0")
library.pz_engine_error.restype = c_char_p
library.pz_engine_free.restype = None
engine = c_void_p()


def call(name: str, *arguments):
    if getattr(library, name)(*arguments):
        raise EngineError(library.pz_engine_error(engine).decode(errors="replace"))


def make(kind, name: str, *arguments):
    """Calls a function whose last argument receives what it makes."""
    made = kind()
    call(name, *arguments, byref(made))
    return made


def walk(path: bytes, text: bytes):
    puzzle = make(c_void_p, "pz_puzzle_load_file", engine, path)
    level = make(c_void_p, "pz_case_from_text", puzzle, text, c_size_t(len(text)))
    state = make(c_void_p, "pz_case_start", level)
    while True:
        print(make(c_char_p, "pz_state_show", state).value.decode())
        advice = make(POINTER(Advice), "pz_hint", state, None, c_double(0)).contents
        if not advice.move:
            print("solved" if advice.outcome == SOLVED else "no solution")
            return
        print(f"{advice.distance} to go: {advice.move.decode()}")
        call("pz_state_apply", state, advice.move)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    try:
        call("pz_engine_new", None, byref(engine))
        walk(*map(os.fsencode, sys.argv[1:]))
    except EngineError as error:
        sys.exit(str(error))
    finally:
        library.pz_engine_free(engine)

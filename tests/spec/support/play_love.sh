#!/bin/sh
# Plays the LÖVE example by its keys, on the X display that is set, and prints its window's titles:
# first into a dead end and back, then by hints to the end.
# Usage: play_love.sh GAME SOKOBAN.lua
set -eu
love "$1" "$2" >&2 &
game=$!
trap 'kill "$game" 2>/dev/null || true' EXIT
window=$(timeout 30 xdotool search --sync --onlyvisible --name '^Sokoban: Level' | head -n 1)
xdotool mousemove --window "$window" 10 10 windowfocus --sync "$window"
title=$(xdotool getwindowname "$window")

# Presses a key, and waits for the game to answer.
press() {
  before=$title
  xdotool key "$1"
  while [ "$title" = "$before" ] || [ "$title" = "Sokoban: Thinking" ]; do
    sleep 0.02
    title=$(xdotool getwindowname "$window")
  done
  echo "${title#Sokoban: }"
}

for key in Up h z; do press $key; done
until [ "$title" = "Sokoban: Solved!" ]; do
  press h
  case $title in
  *up*) press Up ;;
  *down*) press Down ;;
  *left*) press Left ;;
  *right*) press Right ;;
  *) exit 1 ;;
  esac
done
xdotool key Escape
wait "$game"

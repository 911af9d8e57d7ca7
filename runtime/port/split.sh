#!/usr/bin/env bash
# Prints the last line of each top-level statement of a script. Bash does the parsing.
shopt -s extglob
bash -O extglob -n "$1" || exit
mapfile -t lines <"$1"

text=
for index in "${!lines[@]}"; do
  line=${lines[index]}
  [[ -n $text || ! $line =~ ^[[:space:]]*(#|$) ]] || continue
  text+=$line$'\n'
  [[ $line != *\\ ]] || continue
  if (eval "if false; then :"$'\n'"${text}fi") 2>/dev/null; then
    echo $((index + 1))
    text=
  fi
done
[[ -z $text ]] || echo ${#lines[@]}

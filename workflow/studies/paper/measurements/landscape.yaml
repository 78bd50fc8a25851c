# A row for each state on a path through the toy set's modes.
step: integer
energy: number
mode: integer
run: text

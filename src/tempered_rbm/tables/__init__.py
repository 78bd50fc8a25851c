"""People's tables. Data flows one way: file, cells, columns, units, and back.

files/     a file to a `Table` of cells, each as it was written
kinds      the one decision on what each column is, which gives a run's `Columns`
coding     a table and those columns to visible units
decoding   units to levels and numbers, which `frames` and `writing` give to the user
"""

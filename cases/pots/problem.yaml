# Advent of Code 2018, day 12. A row of pots goes on for ever in both directions. In the input, a
# hash sign is a plant and a dot is an empty pot. The first pot shown has the number 0.
#
# A note shows five pots, and gives the middle one's state in the next generation. If no note
# matches, the pot becomes empty. The answer is the sum of the numbers of the pots that have a plant,
# after 20 generations (part 1) or after 50,000,000,000 (part 2). It can be negative, and it can need
# more than 64 bits.
#
# Each solution has sum_after(text, generations). It raises ValueError if a line is malformed, if
# two notes contradict each other, or if a note gives endless plants. A right solution never guesses:
# past its BUDGET, it raises RuntimeError and says that it gave up. The budget counts work and not
# time, so the result is the same on any machine. No solution can solve a chaotic row.

title: Subterranean Sustainability
parts: 2
generator: generate.py
visualizer: frames.py
reference: hashlife
# Whether the row settles cannot be described, so the generator sees to that.
input_format: |
  "initial state:" row
  ""
  lines until end: note => outcome
constraints: |
  row matches [.#]+
  note matches [.#]{5}
  outcome matches [.#]
  distinct(note)
  note != "....." or outcome = "."
solutions:
  # A row that grows for ever never repeats its shape, so these three would give up.
  naive: {skip: ["growth-*"]}
  dictionary_of_notes: {skip: ["growth-*"]}
  table_lookup: {skip: ["growth-*"]}
  # It assumes that the sum changes at a steady rate from generation 200 on.
  extrapolate: {expect: WA}

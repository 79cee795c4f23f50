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

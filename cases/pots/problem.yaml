title: Subterranean Sustainability
parts: 2
generator: generate.py
validator: validate.py
visualizer: frames.py
reference: hashlife
solutions:
  # A row that grows for ever never repeats its shape, so these three would give up.
  naive: {skip: ["growth-*"]}
  dictionary_of_notes: {skip: ["growth-*"]}
  table_lookup: {skip: ["growth-*"]}
  # It assumes that the sum changes at a steady rate from generation 200 on.
  extrapolate: {expect: WA}

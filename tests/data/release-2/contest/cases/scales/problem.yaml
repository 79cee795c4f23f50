objective: minimize
checker: score ../../tools/score.py
cases:
  - name: seed
    generate: ../../tools/gen.py {seed}
    seeds: 1..3
  - {name: typed, input: 5 5 5 5 9 1}

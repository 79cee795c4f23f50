title: Sums
time_limit: 2s
generator: generate.sh
reference: right
subtasks:
  small: {score: 40, cases: "small*"}
  large: {score: 60, cases: "large*", aggregation: sum, requires: small}
solutions:
  declared: {expect: WA}
  crashing: {skip: small-1}
cases:
  - {name: small-1, input: 1 2, expected: 3}
  - {name: small-2, input: 2 2, expected: 4}
  - {name: large-1, input: 100 200, expected: 300}
  - {name: open, input: 7 7}

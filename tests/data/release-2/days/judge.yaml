# Where this repository keeps its solutions. `judge list` shows what these patterns find.
time_limit: 60s
memory_limit: 4096MB
problems:
  - name: "{year}-{day:02}"
    solution: "{year}/day{day}.py"
    input: "{year}/inputs/{day:02}.txt"

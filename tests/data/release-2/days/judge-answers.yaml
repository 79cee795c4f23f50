# Answers saved by `judge record`, which rewrites this file. It holds no input.
format: 1
problems:
  2019-01:
    - input: 2019/inputs/01.txt
      digest: 4a1547d4d4d247f66eb1df3b9a673357
      expected:
        part1: 30
        part2: 20
  2019-02:
    - input: 2019/inputs/02.txt
      digest: e9119ffe5d0ef9dacad738840ec8ddd9
      outputs:
        - {solution: "2019/day02.py", part: 1, digest: 47362f0913a54b589fd3f7666a00390e}
        - {solution: "2019/day02.py", part: 2, digest: 47362f0913a54b589fd3f7666a00390e}
  2019-03:
    - input: 2019/inputs/03.txt
      digest: d0d729a093ba914dd4924b65f6012cbf
      expected:
        part1: 007
        part2: no

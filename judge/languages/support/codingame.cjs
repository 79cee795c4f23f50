// CodinGame's globals. A script's own `const readline = require("readline")` still wins.
let lines;
globalThis.readline = () => {
  lines = lines || require("fs").readFileSync(0, "utf8").replace(/\n$/, "").split("\n").reverse();
  return lines.length ? lines.pop() : null;
};
globalThis.print = (...values) => console.log(values.join(" "));
globalThis.printErr = (...values) => console.error(values.join(" "));

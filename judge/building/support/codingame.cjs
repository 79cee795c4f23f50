// CodinGame's globals. A script's own `const readline = require("readline")` still wins.
let unread = Buffer.alloc(0);
let ended = false;

// Reads only until a line is complete, since an interactor sends no more before it has an answer.
globalThis.readline = () => {
  const pieces = [];
  let end;
  while ((end = unread.indexOf(10)) < 0 && !ended) {
    pieces.push(unread);
    const chunk = Buffer.allocUnsafe(1 << 16);
    unread = chunk.subarray(0, readSome(chunk));
    ended = unread.length === 0;
  }
  const last = end < 0 ? unread : unread.subarray(0, end);
  const line = pieces.length ? Buffer.concat([...pieces, last]) : last;
  unread = unread.subarray(last.length + 1);
  return end < 0 && line.length === 0 ? null : line.toString();
};

function readSome(chunk) {
  for (;;) {
    try {
      return require("fs").readSync(0, chunk);
    } catch (error) {
      if (error.code !== "EAGAIN") throw error;
      // Using process.stdin makes a pipe non-blocking, so wait a millisecond.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

globalThis.print = (...values) => console.log(values.join(" "));
globalThis.printErr = (...values) => console.error(values.join(" "));

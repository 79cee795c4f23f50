// Lets Node.js load TypeScript, through the compiler that `tsc` or `ts-node` belongs to.
"use strict";
const fs = require("fs");
const Module = require("module");
const path = require("path");
const { pathToFileURL } = require("url");

const tool = path.dirname(fs.realpathSync(process.env.JUDGE_TYPESCRIPT_TOOL));
const isOwn = fs.existsSync(path.join(tool, "../lib/typescript.js"));
const ts = require(isOwn ? path.dirname(tool) : require.resolve("typescript", { paths: [tool] }));
const compilerOptions = { module: "commonjs", target: "es2021", esModuleInterop: true, inlineSourceMap: true };
process.setSourceMapsEnabled?.(true); // So that an error names the line of the source.

function load(module, file) {
  const text = fs.readFileSync(file, "utf8").replace(/\bimport\.meta\b/g, "module.meta");
  module.meta = { url: pathToFileURL(file).href, dirname: path.dirname(file), filename: file };
  module._compile(ts.transpileModule(text, { compilerOptions, fileName: file }).outputText, file);
}
for (const ending of [".ts", ".cts", ".mts"]) require.extensions[ending] = load;

// A TypeScript source imports `util.ts` as `util.js`.
const resolve = Module._resolveFilename;
Module._resolveFilename = function (name, ...rest) {
  try {
    return resolve.call(this, name, ...rest);
  } catch (error) {
    if (!name.endsWith(".js")) throw error;
    return resolve.call(this, name.slice(0, -3) + ".ts", ...rest);
  }
};
// In a package of the type "module", Node.js would otherwise refuse the main file's ending.
Module.runMain = () => Module._load(process.argv[1], null, true);

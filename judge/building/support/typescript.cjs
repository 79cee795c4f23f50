// Lets Node.js load TypeScript: through the compiler of `tsc` or `ts-node`, or else by itself.
"use strict";
const fs = require("fs");
const Module = require("module");
const path = require("path");
const { pathToFileURL } = require("url");

// Gives the files that an import may mean. A TypeScript source imports `util.ts` as `util.js`.
function meanings(name) {
  return [name.replace(/\.([cm]?)js$/, ".$1ts"), `${name}.ts`, `${name}.js`, `${name}/index.ts`];
}

function resolveAny(name, resolve) {
  try {
    return resolve(name);
  } catch (error) {
    for (const meaning of meanings(name)) {
      try {
        return resolve(meaning);
      } catch {}
    }
    throw error;
  }
}

function transpilerOf(tool) {
  const folder = path.dirname(fs.realpathSync(tool));
  const home = fs.existsSync(path.join(folder, "../lib/tsc.js"))
    ? path.dirname(folder)
    : path.dirname(require.resolve("typescript/package.json", { paths: [folder] }));
  const library = path.join(home, "lib/typescript.js"); // TypeScript 7 has none.
  return fs.existsSync(library) ? byLibrary(require(library)) : byCommand(path.join(home, "bin/tsc"));
}

function byLibrary(ts) {
  const compilerOptions = { module: "commonjs", target: "es2021", esModuleInterop: true, sourceMap: true };
  return (text, fileName) => {
    const made = ts.transpileModule(text, { compilerOptions, fileName, reportDiagnostics: true });
    const fault = made.diagnostics.find((diagnostic) => diagnostic.file);
    if (fault) {
      const line = fault.file.getLineAndCharacterOfPosition(fault.start).line + 1;
      throw new SyntaxError(`${fileName}:${line}: ${ts.flattenDiagnosticMessageText(fault.messageText, "\n")}`);
    }
    return { code: made.outputText, map: made.sourceMapText };
  };
}

function byCommand(tsc) {
  const options = "--ignoreConfig --noCheck --noResolve --lib es5 --sourceMap --module commonjs --target es2021";
  return (text, fileName) => {
    const cwd = fs.mkdtempSync(path.join(require("os").tmpdir(), "tsc-"));
    try {
      fs.writeFileSync(path.join(cwd, "source.ts"), text);
      const words = [tsc, ...options.split(" "), "source.ts"];
      const done = require("child_process").spawnSync(process.execPath, words, { cwd, encoding: "utf8" });
      if (done.status !== 0) {
        throw done.error ?? new SyntaxError((done.stdout + done.stderr).replaceAll("source.ts", fileName));
      }
      const read = (name) => fs.readFileSync(path.join(cwd, name), "utf8");
      return { code: read("source.js"), map: read("source.js.map") };
    } finally {
      fs.rmSync(cwd, { recursive: true });
    }
  };
}

function loadWithCompiler(transpile) {
  function load(module, file) {
    const text = fs.readFileSync(file, "utf8").replace(/\bimport\.meta\b/g, "module.meta");
    const url = pathToFileURL(file).href;
    const main = module === process.mainModule;
    module.meta = { url, dirname: path.dirname(file), filename: file, main };
    const { code, map } = transpile(text, file.replace(/\.[cm]ts$/, ".ts"));
    const body = code.replace(/^#!.*|^\/\/# sourceMappingURL=.*/gm, "");
    const lines = Buffer.from(JSON.stringify({ ...JSON.parse(map), sources: [url] })).toString("base64");
    // In a function of its own, it may declare `__dirname`, and the main file may use `await`.
    const start = main && /\bawait\b/.test(body) ? "async " : "";
    const comment = `//# sourceMappingURL=data:application/json;base64,${lines}`;
    module._compile(`(${start}() => {${body}\n})();\n${comment}`, file);
  }
  for (const ending of [".ts", ".cts", ".mts"]) require.extensions[ending] = load;
  const resolve = Module._resolveFilename;
  Module._resolveFilename = (name, ...rest) => resolveAny(name, (meaning) => resolve.call(Module, meaning, ...rest));
  // In a package of the type "module", Node.js would otherwise refuse the main file's ending.
  Module.runMain = () => Module._load(process.argv[1], null, true);
}

function loadWithNode() {
  Module.registerHooks?.({ resolve: (name, context, next) => resolveAny(name, (meaning) => next(meaning, context)) });
  // A compiler makes CommonJS, so a source may use these beside `import`.
  const main = path.resolve(process.argv[1]);
  Object.assign(globalThis, { require: Module.createRequire(main), __filename: main, __dirname: path.dirname(main) });
  // Node.js cannot tell that an imported name is only a type, and some versions have no enums.
  process.on("uncaughtExceptionMonitor", (error) => {
    const lacksExport = error instanceof SyntaxError && /provide an export|Named export/.test(error.message);
    if (lacksExport || error?.code === "ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX") {
      console.error(`Node.js needs tsx for this (npm install -g tsx): ${error.message.split("\n")[0]}`);
    }
  });
}

process.setSourceMapsEnabled?.(true); // So that an error names the line of the source.
const tool = process.env.JUDGE_TYPESCRIPT_TOOL;
if (tool) loadWithCompiler(transpilerOf(tool));
else loadWithNode();

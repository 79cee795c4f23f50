# The built-in languages. Your own languages.yaml overrides them key by key (docs/languages.md).
# A command is a list of words, or a text that is split as a shell would split it. No shell runs it.
# A path is relative to the file that it is written in, and may start with ~.
#
# Which language
#   like                Another language, whose keys are copied as a start.
#   title, extensions   The name to show, and the endings of its files.
#   shebang             A text that marks the language in a #! line.
#   python              It is a kind of Python: it can start warm, and its functions can be called.
#   project             For Rust and Go: the keys that replace the others in a crate or a module.
# Tools
#   compiler, interpreter   A tool, or a list of which the first that is installed is used.
#   version             A command that prints the tool's version.
#   slow_start          The tool starts too slowly to ask for its version on every run.
#   locate              A command that finds the real tool behind a version manager's shim.
#   toolchain_files     More paths, globs or commands that an isolated program and its build may
#                       read. An entry may have $VARIABLE in it.
#   install             What to tell a user who lacks the language.
#   hello               The test program of `judge doctor`. It reads a number, and prints twice that.
# Building and running
#   build, run          The commands.
#   flags, run_flags    The values of {flags} and {run_flags}.
#   extra_flags         Flags after `flags`. Those of all your files are added.
#   debug_flags         Flags that --debug adds.
#   standards           The values of {standard}, from the newest to the oldest.
#   shortcuts           The value of {shortcuts} if there is only one source.
#   precompile          The command that precompiles a header.
#   dependencies        A command that lists the files that the build read, as Makefile rules.
#                       Any *.d files in {out} are read too.
#   copy_as             The source is copied to this name first, for a compiler that needs it.
#   env, keep_env       Variables to set, and variables to copy from your environment.
#   unbuffered          Variables, or a prefix of the command, that make each line be written at once.
#   explain_flags, warning_flags   For --explain: run-time checks, and the compiler's warnings.
#   fetch               The command that fetches a missing dependency.
# Regular expressions, for standard error
#   out_of_memory       A crash that is MLE.
#   exception           The exception that ended a program.
#   uncaught            An exception that ended only a thread.
#   bug_warnings        The warnings that --explain shows.
#   missing_dependency  A library that is not installed.
#   unsupported         The tools cannot handle the source, which is JE.
#
# Placeholders
#   {compiler} {interpreter} {flags} {run_flags} {shortcuts} {standard}   From the keys above.
#   {source} {sources} {folder}   The main source, all the sources of a solution, and their folder.
#   {out} {shared_cache}          Where a build puts its results, and a folder that all builds share.
#   {memory_mb} {heap_mb} {stack_kb} {stack_bytes}   From the memory limit.
#   {stack_flags}                 The stack's size, for the linker of macOS.
#   {main_class} {public_class}   Java's class with `main`, and its public class, for `copy_as`.
#   {copies}                      The folder of the copies that `copy_as` makes.
#   {tool}                        The tool that was found, for `locate`.
#   {target} {tree}               Under `project`: the arguments that name the program, and the
#                                 copy of the project.
#   {tool_output} {cfg_wrapper}   Under `project`: a folder that is kept between builds, and a
#                                 script that adds the --cfg flags to each rustc command.

python: &python
  title: Python
  extensions: [.py, .py3]
  interpreter: [python3, python]
  locate: ["{tool}", -c, "import sys; print(sys.executable)"]
  build: ["{interpreter}", -S, "{support}/check_syntax.py", "{source}"]
  run: "{interpreter} {flags} {source}"
  python: true
  env:
    PYTHONHASHSEED: "0"
    PYTHONDONTWRITEBYTECODE: "1"
    PYTHONUSERBASE: "{python_user_base}"
  keep_env: [PYTHONPATH]
  toolchain_files: ["{python_user_base}/lib/python*", /etc/python3*, /etc/pypy3*]
  unbuffered: [PYTHONUNBUFFERED=1]
  out_of_memory: '^\S*MemoryError\b'
  uncaught: '^(?:Exception in thread .*|Process \S+:)\nTraceback.*\n(?: .*\n)+(.+)'
  exception: &traceback '^Traceback.*\n(?: .*\n)+(.+)'
  missing_dependency: "^ModuleNotFoundError: No module named '(.+)'"
  fetch: "{interpreter} -m pip install PACKAGE"
  install: Python 3 (apt install python3, or brew install python)
  hello: print(2 * int(input()))

pypy:
  <<: *python
  title: PyPy
  extensions: [.pypy]
  shebang: pypy
  interpreter: [pypy3]
  # Else the nursery is half of the processor's cache, which on a server passes a memory limit.
  env: {PYTHONHASHSEED: "0", PYTHONDONTWRITEBYTECODE: "1", PYPY_GC_NURSERY: 8MB}
  install: PyPy 3 (apt install pypy3, or brew install pypy3)

python2:
  title: Python 2
  extensions: [.py2]
  interpreter: [python2, python2.7, pypy2]
  locate: ["{tool}", -c, "import sys; print(sys.executable)"]
  build: ["{interpreter}", -S, -c, "import sys; compile(open(sys.argv[1], 'U').read(), sys.argv[1], 'exec')", "{source}"]
  run: "{interpreter} -B {flags} {source}"
  out_of_memory: '^MemoryError\b'
  exception: *traceback
  install: Python 2.7
  hello: print 2 * input()

c: &c
  title: C
  extensions: [.c]
  compiler: [gcc, clang, cc]
  standards: [-std=gnu2x, -std=gnu17, -std=gnu99]
  flags: -O2 {standard} -DONLINE_JUDGE
  debug_flags: -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
  explain_flags: -O0 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
  warning_flags: -Wall -Wextra -Wno-error
  bug_warnings: >-
    (?x) assignment\ (?:used\ as\ truth|as\ a\ condition) | comparisons?\ (?:like|in\ operand)
    | unsigned\ expression\ in | \[-W (?: return-type | (?:maybe-|sometimes-)?uninitialized | format=?
    | overflow | integer-overflow | constant-conversion | shift-count-\w+ | shift-overflow=?
    | div-by-zero | division-by-zero | array-bounds=? | aggressive-loop-optimizations
    | sequence-point | unsequenced | empty-body | bool-compare | tautological-compare
    | infinite-recursion | return-local-addr | return-stack-address | sizeof-pointer-memaccess
    | memset-elt-size | memset-transposed-args | implicit-function-declaration ) \]
  build: "{compiler} -x c {sources} -x none {shortcuts} {flags} {stack_flags} -pthread -lm -o {out}/main"
  shortcuts: -pipe -MD -MF {out}/main.d
  dependencies: "{compiler} -x c {sources} {flags} -pthread -M"
  run: "{out}/main"
  env: {ASAN_OPTIONS: "detect_leaks=0:handle_abort=1", UBSAN_OPTIONS: print_stacktrace=1}
  keep_env: [CPATH, C_INCLUDE_PATH, CPLUS_INCLUDE_PATH, LIBRARY_PATH, SDKROOT]
  unbuffered: [stdbuf, -oL]
  install: gcc (apt install gcc, or xcode-select --install)
  hello: |
    #include <stdio.h>
    int main(void) { int n; if (scanf("%d", &n) == 1) printf("%d\n", 2 * n); }

cpp:
  <<: *c
  title: C++
  extensions: [.cpp, .cc, .cxx, .c++, .C]
  compiler: [g++, clang++, c++]
  standards: [-std=gnu++2b, -std=gnu++2a, -std=gnu++17, -std=gnu++14, -std=gnu++11]
  debug_flags: -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
  explain_flags: >-
    -O0 -g1 -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
    -D_GLIBCXX_DEBUG
  # The judge's own bits/stdc++.h is searched last, so it serves only a compiler that has none.
  build: "{compiler} -x c++ {sources} -x none {shortcuts} {flags} -idirafter {support}/include {stack_flags} -pthread -o {out}/main"
  precompile: "{compiler} -c -x c++-header {source} -x none {flags} -idirafter {support}/include -pthread -MD -MF {out}/header.d -o {source}.gch"
  dependencies: "{compiler} -x c++ {sources} {flags} -idirafter {support}/include -pthread -M"
  out_of_memory: "^terminate called .*'std::bad_alloc'|uncaught exception of type std::bad_alloc"
  install: g++ (apt install g++, or xcode-select --install)
  hello: |
    #include <iostream>
    int main() { int n; std::cin >> n; std::cout << 2 * n << '\n'; }

rust:
  title: Rust
  extensions: [.rs]
  compiler: [rustc]
  version: "{compiler} --version"
  locate: "{tool} --print sysroot"
  standards: [--edition=2024, --edition=2021, --edition=2018]
  flags: -O {standard} --cfg ONLINE_JUDGE
  explain_flags: -C debuginfo=1 -C overflow-checks=on
  build: "{compiler} {flags} --crate-name main --emit link,dep-info --out-dir {out} {source}"
  run: "{out}/main"
  keep_env: [RUSTUP_HOME, RUSTUP_TOOLCHAIN, CARGO_HOME]
  # The rest of Cargo's home may hold a token.
  toolchain_files: [cc, rustc, ~/.rustup, $RUSTUP_HOME, ~/.cargo/registry, $CARGO_HOME/registry]
  out_of_memory: '^memory allocation of \d+ bytes failed'
  uncaught: "^thread '.*' .*(panicked at .*(?:\\n.+)?)"
  exception: "^thread '.*' .*?(?:panicked at '(.*)', .*|panicked at .*\\n(.+)|has (overflowed its stack))"
  install: Rust (rustup, or apt install rustc)
  hello: |
    fn main() {
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).unwrap();
        println!("{}", 2 * line.trim().parse::<i32>().unwrap());
    }
  project:
    compiler: [cargo]
    standards: []
    flags: --cfg ONLINE_JUDGE
    # Cargo gives the flags to the program alone. RUSTFLAGS would replace the user's own settings.
    build: >-
      env RUSTC_WRAPPER={cfg_wrapper} {compiler} rustc --release --offline --quiet
      --target-dir {tool_output} {target} -- {flags}
    # `cargo run` sets the last of these for the program too.
    env: {RUSTUP_AUTO_INSTALL: "0", CARGO_TERM_COLOR: never, CARGO_MANIFEST_DIR: .}
    keep_env: [RUSTUP_HOME, RUSTUP_TOOLCHAIN, CARGO_HOME, RUSTFLAGS]
    missing_dependency: "--offline|offline mode|^error: toolchain '.*' is not installed"
    fetch: cargo fetch
    unsupported: >-
      (?x) ^error:.*\ (?:requires\ rustc|is\ not\ supported\ by\ the\ following).*(?:\n\ .*)?
      | ^\ *(?:this\ version\ of\ Cargo\ is\ older|feature\ `edition\d+`\ is\ required|lock\ file\ version).*
    install: Cargo (rustup, or apt install cargo)
    hello: ""

java: &java
  title: Java
  extensions: [.java]
  compiler: [javac]
  interpreter: [java]
  version: "{compiler} -version"
  locate: [sh, -c, '"${0%/*}/java" -XshowSettings:properties -version 2>&1 | sed -n "s/^ *java.home = //p"', "{tool}"]
  slow_start: true
  copy_as: "{public_class}.java"
  build: >-
    sh {support}/quick_javac.sh {compiler} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC
    -encoding UTF-8 {flags} -d {out} {sources}
  env: {JAVAC_ARCHIVES: "{shared_cache}/javac"}
  # A small young generation leaves most of the heap for one large array. With reserved pages,
  # reporting a stack overflow takes many times the memory of the stack.
  run_flags: >-
    -Xmx{heap_mb}m -Xss256m -XX:+UseSerialGC -XX:NewRatio=7 -XX:-UsePerfData -Duser.home=.
    -XX:MaxJavaStackTraceDepth=200 -XX:StackReservedPages=0
    -Dfile.encoding=UTF-8 -Djava.io.tmpdir=. -DONLINE_JUDGE=true
  run: "{interpreter} {run_flags} -cp {out}:. {main_class}"
  keep_env: [JAVA_HOME, CONDA_PREFIX]
  toolchain_files: [$JAVA_HOME, /etc/java*, /etc/crypto-policies]
  out_of_memory: 'java\.lang\.OutOfMemoryError'
  uncaught: '^Exception in thread ".*?" (.+)'
  exception: '^(?:Exception in thread ".*?"|Caused by:) (.+)'
  install: a JDK (apt install default-jdk, or brew install openjdk)
  hello: |
    public class Hello {
        public static void main(String[] args) {
            System.out.println(2 * new java.util.Scanner(System.in).nextInt());
        }
    }

kotlin:
  <<: *java
  title: Kotlin
  extensions: [.kt]
  compiler: [kotlinc]
  copy_as: Main.kt
  # In a short build, the JVM's optimising compiler costs more time than it saves.
  build: >-
    {compiler} -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC {flags} {sources} -include-runtime
    -d {out}/main.jar
  run: "{interpreter} {run_flags} -jar {out}/main.jar"
  install: Kotlin (sdk install kotlin, or apt install kotlin)
  hello: |
    fun main() { println(2 * readLine()!!.trim().toInt()) }

javascript:
  title: JavaScript
  extensions: [.js, .mjs, .cjs]
  interpreter: [node, nodejs]
  locate: "{tool} -p process.execPath"
  build: "{interpreter} --check {source}"
  run_flags: --max-old-space-size={heap_mb} --stack-size={stack_kb} --require {support}/codingame.cjs
  run: "{interpreter} {run_flags} {flags} {source}"
  keep_env: [NODE_PATH]
  out_of_memory: JavaScript heap out of memory|Array buffer allocation failed
  exception: '^(\w*(?:Error|Exception)\b.*)'
  missing_dependency: &missing_package "Cannot find (?:module|package) '([^./].*?)'"
  fetch: npm install
  install: Node.js (apt install nodejs, or brew install node)
  # Below a package.json of the type "module", there is no `require`.
  hello: import("fs").then((fs) => console.log(String(2 * fs.readFileSync(0, "utf8"))))

go:
  title: Go
  extensions: [.go]
  compiler: [go]
  version: "{compiler} version"
  locate: "{tool} env GOROOT"
  copy_as: main.go
  flags: -tags ONLINE_JUDGE
  # With -trimpath, a program that looks for its input beside its source looks in its working folder.
  build: "{compiler} build \"-gcflags=-trimpath '{copies}=>.'\" {flags} -o {out}/main {sources}"
  run: "{out}/main"
  env: {GOCACHE: "{shared_cache}/go", GO111MODULE: "off", GOMEMLIMIT: "{heap_mb}MiB"}
  keep_env: [GOROOT]
  toolchain_files: [$GOROOT, ~/go/pkg/mod, $GOPATH/pkg/mod, $GOMODCACHE]
  out_of_memory: "^fatal error: (runtime: )?out of memory"
  exception: '^(?:panic|fatal error): (.+)'
  install: Go (apt install golang-go, or brew install go)
  hello: |
    package main
    import "fmt"
    func main() { var n int; fmt.Scan(&n); fmt.Println(2 * n) }
  project:
    # With these paths, a program that asks where its source is finds the place that it runs in.
    build: >-
      {compiler} build -buildvcs=false "-gcflags=-trimpath '{tree}=>{way_up}'"
      "-gcflags={module}/...=-trimpath '{tree}=>{way_up}'" {flags} -o {out}/main {target}
    dependencies:
      - "{compiler}"
      - list
      - -buildvcs=false
      - "{flags}"
      - -deps
      - -f
      - >-
        {{if not .Standard}}{{if or (not .Module) .Module.Main .Module.Replace}}{{println .Dir}}{{$d := .Dir}}
        {{- range .GoFiles}}{{printf "%s/%s\n" $d .}}{{ end }}
        {{- range .IgnoredGoFiles}}{{printf "%s/%s\n" $d .}}{{ end }}
        {{- range .CgoFiles}}{{printf "%s/%s\n" $d .}}{{ end }}
        {{- range .CFiles}}{{printf "%s/%s\n" $d .}}{{ end }}
        {{- range .HFiles}}{{printf "%s/%s\n" $d .}}{{ end }}
        {{- range .SFiles}}{{printf "%s/%s\n" $d .}}{{ end }}
        {{- range .EmbedFiles}}{{printf "%s/%s\n" $d .}}{{ end }}{{ end }}{{ end }}
      - "{target}"
    # Go's index of packages fails with the read-only cache of an untrusted build.
    env: {GOCACHE: "{shared_cache}/go", GODEBUG: goindex=0, GOPROXY: "off", GOMEMLIMIT: "{heap_mb}MiB"}
    keep_env: [GOROOT, GOPATH, GOMODCACHE, GOFLAGS]
    missing_dependency: "GOPROXY=off|missing go.sum entry|toolchain not available|go: could not create module cache|^go: (writing|updates to go.mod)"
    fetch: go mod download all
    unsupported: 'invalid go version ''1\.\d+\..*|unknown directive: toolchain|(?:module|go\.mod) requires [gG]o .*'
    hello: ""

ruby:
  title: Ruby
  extensions: [.rb]
  interpreter: [ruby]
  locate: "{tool} -e 'print RbConfig.ruby'"
  build: "{interpreter} -c {source}"
  run: "{interpreter} {flags} {source}"
  env: {RUBY_THREAD_VM_STACK_SIZE: "{stack_bytes}"}
  keep_env: [GEM_HOME, GEM_PATH]
  toolchain_files: [$GEM_HOME, /var/lib/gems]
  uncaught: 'terminated with exception \(report_on_exception is true\):\n(.+)'
  out_of_memory: NoMemoryError
  exception: "^\\S.*?:\\d+:in .*?': (.+)"
  missing_dependency: 'cannot load such file -- ([^./]\S*)'
  fetch: bundle install
  install: Ruby (apt install ruby, or brew install ruby)
  hello: puts 2 * gets.to_i

typescript:
  title: TypeScript
  extensions: [.ts, .mts, .cts]
  interpreter: [tsx, bun, deno, ts-node, tsc, node]
  version: sh {support}/typescript.sh {interpreter}
  run: "sh {support}/typescript.sh {interpreter} {stack_kb} {source}"
  env:
    NODE_OPTIONS: "--max-old-space-size={heap_mb}"
    NO_COLOR: "1"
    DENO_DIR: "{deno_cache}"
    # With these, Deno takes imports that were written for Node.js, such as "fs" and "./util".
    DENO_UNSTABLE_BARE_NODE_BUILTINS: "1"
    DENO_UNSTABLE_SLOPPY_IMPORTS: "1"
  keep_env: [NODE_PATH, DENO_DIR]
  toolchain_files: [node]
  out_of_memory: JavaScript heap out of memory|Array buffer allocation failed
  exception: '^(\w*(?:Error|Exception)\b.*)'
  missing_dependency: *missing_package
  unsupported: '^Node\.js needs tsx for this .*'
  fetch: npm install
  install: a TypeScript runner (npm install -g tsx), or Node.js 22.18 or later
  hello: |
    import { readFileSync } from "node:fs";
    const n: number = Number(readFileSync(0, "utf8"));
    console.log(String(2 * n));

haskell:
  title: Haskell
  extensions: [.hs]
  compiler: [ghc]
  flags: -O
  build: "{compiler} -v0 {flags} -outputdir objects {sources} -o {out}/main"
  run: "{out}/main"
  keep_env: [GHC_PACKAGE_PATH, GHC_ENVIRONMENT]
  toolchain_files: [gcc, /var/lib/ghc]
  out_of_memory: "^main: (out of memory|Heap exhausted)"
  exception: '^main: (.+)'
  install: GHC (ghcup, or apt install ghc)
  hello: main = readLn >>= print . (2 *)

csharp:
  title: C#
  extensions: [.cs]
  compiler: [dotnet, mcs]
  interpreter: [dotnet, mono]
  slow_start: true
  flags: -optimize+ -unsafe -define:ONLINE_JUDGE
  build: "sh {support}/csharp.sh {compiler} {out} {flags} {sources}"
  run: "{interpreter} {out}/main.exe"
  env: {DOTNET_EnableDiagnostics: "0", DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1", DOTNET_EnableWriteXorExecute: "0", MONO_DISABLE_SHM: "1"}
  keep_env: [DOTNET_ROOT]
  toolchain_files: [$DOTNET_ROOT, /etc/mono]
  out_of_memory: System\.OutOfMemoryException|^Out of memory
  exception: '(System\.[\w.]*Exception\b.*)'
  install: the .NET SDK, or Mono (apt install mono-mcs)
  hello: |
    class Hello {
        static void Main() { System.Console.WriteLine(2 * int.Parse(System.Console.ReadLine())); }
    }

php:
  title: PHP
  extensions: [.php]
  interpreter: [php]
  build: "{interpreter} -d display_errors=stdout -d log_errors=0 -l {source}"
  # Without these, PHP prints its warnings among the answers, and stops at 128 MB.
  run_flags: -d display_errors=stderr -d log_errors=0 -d memory_limit=-1
  run: "{interpreter} {run_flags} {flags} {source}"
  toolchain_files: [/etc/php*]
  out_of_memory: "Fatal error: +(Allowed memory size|Out of memory)"
  exception: 'Fatal error: +Uncaught (.+)'
  missing_dependency: "Failed opening required '.*(vendor/autoload.php)'"
  fetch: composer install
  install: PHP (apt install php-cli, or brew install php)
  hello: <?php echo 2 * (int) fgets(STDIN), "\n";

shell:
  title: Shell
  extensions: [.sh, .bash]
  interpreter: [bash]
  run: "{interpreter} {flags} {source}"
  install: bash
  hello: read -r n; echo $((2 * n))

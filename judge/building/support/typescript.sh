# typescript.sh RUNNER [STACK_KB SOURCE ARGUMENT...]: run a source, in the way that this runner wants.
# With no source, it prints the runner's version. Types are never checked.
runner=$1
support=${0%/*}
if [ $# = 1 ]; then
    if [ "${runner##*/}" = node ]; then
        "$runner" -e 'process.exit(+!process.features.typescript)' ||
            { echo "this Node.js cannot run TypeScript"; exit 1; }
    fi
    exec "$runner" --version
fi
stack_kb=$2
shift 2
case ${runner##*/} in
deno)
    exec "$runner" run --allow-all --cached-only --no-check --no-lock --quiet \
        "--v8-flags=--stack-size=$stack_kb" "$@"
    ;;
bun) BUN_JSC_maxPerThreadStackUsage=$((stack_kb * 1024)) exec "$runner" --no-install "$@" ;;
tsx) exec "$runner" "--stack-size=$stack_kb" "$@" ;;
tsc | ts-node)
    JUDGE_TYPESCRIPT_TOOL=$runner exec node "--stack-size=$stack_kb" --require "$support/typescript.cjs" "$@"
    ;;
node)
    # Enums and parameter properties need this flag, which only some versions have.
    transform=--experimental-transform-types
    "$runner" "$transform" --version >/dev/null 2>&1 || transform=
    exec "$runner" --no-warnings $transform "--stack-size=$stack_kb" --require "$support/typescript.cjs" "$@"
    ;;
*) exec "$runner" "$@" ;;
esac

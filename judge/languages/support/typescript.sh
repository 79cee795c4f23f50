# typescript.sh RUNNER [SOURCE ARGUMENT...]: run a source, in the way that this runner wants.
# With no source, it prints the runner's version. Types are never checked.
runner=$1
shift
if [ $# = 0 ]; then
    if [ "${runner##*/}" = node ]; then
        "$runner" -e 'process.exit(+!process.features.typescript)' ||
            { echo "this Node.js cannot run TypeScript"; exit 1; }
    fi
    exec "$runner" --version
fi
case ${runner##*/} in
deno) exec "$runner" run --allow-all --cached-only --no-check --no-lock --quiet "$@" ;;
bun) exec "$runner" --no-install "$@" ;;
tsc | ts-node) JUDGE_TYPESCRIPT_TOOL=$runner exec node --require "${0%/*}/typescript.cjs" "$@" ;;
node) exec "$runner" --no-warnings "$@" ;;
*) exec "$runner" "$@" ;;
esac

# csharp.sh COMPILER OUT ARGUMENT...: compile C# into OUT/main.exe, with Mono or the .NET SDK.
compiler=$1 out=$2
shift 2
[ "${compiler##*/}" = dotnet ] || exec "$compiler" -r:System.Numerics "-out:$out/main.exe" "$@"

# The SDK's compiler is called directly, since `dotnet build` needs a project and takes seconds.
newest() { ls -d "$@" | sort -V | tail -n 1; }
root=$("$compiler" --list-sdks | sed -n '$s|.*\[\(.*\)/sdk\]|\1|p')
[ -n "$root" ] || { echo "dotnet has no SDK"; exit 1; }
references=$(newest "$root"/packs/Microsoft.NETCore.App.Ref/*/ref/net*)
for library in "$references"/*.dll; do echo "-r:\"$library\""; done >references.rsp
for name in "" .Collections.Generic .IO .Linq .Threading .Threading.Tasks; do
    echo "global using System$name;"
done >usings.cs
printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s.0"}}}' \
    "${references##*/net}" >"$out/main.runtimeconfig.json"
exec "$compiler" "$(newest "$root"/sdk/*/Roslyn/bincore/csc.dll)" -nologo -warn:0 \
    @references.rsp "-out:$out/main.exe" usings.cs "$@"

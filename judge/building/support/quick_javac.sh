# Run the javac command in the arguments, with javac's own classes loaded from an archive.
# Loading them from the JDK takes a third of a short build. The first build makes the archive.

[ -n "$JAVAC_ARCHIVES" ] && mkdir -p "$JAVAC_ARCHIVES" 2>/dev/null || exec "$@"
archive="$JAVAC_ARCHIVES/$(ls -diL "$1" | cksum | tr -d ' ').jsa"

# Where the JDK cannot make an archive, an empty file stays, so that later builds do not try again.
if [ ! -e "$archive" ] && draft=$(mktemp "$archive.XXXXXX" 2>/dev/null); then
  "$@" "-J-XX:ArchiveClassesAtExit=$draft" >/dev/null 2>&1
  mv -f "$draft" "$archive" 2>/dev/null
fi

[ -s "$archive" ] || exec "$@"
# The JDK ignores an archive that is damaged or that another version made.
exec "$@" "-J-XX:SharedArchiveFile=$archive" -J-XX:+VerifySharedSpaces -J-Xlog:disable

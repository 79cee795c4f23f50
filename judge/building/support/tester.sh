# tester.sh COMMAND...: run a contest's tester, which starts the solution and talks to it.
# The tester gets a stand-in to start, which passes everything on through this script's own input
# and output. So the real solution keeps its own sandbox, limits and figures.
mkfifo to-solution from-solution || exit 70
cat >stand-in <<'END'
#!/bin/sh
cd "${0%/*}" || exit
if [ -e started ]; then : >started-again; exit 1; fi
exec 3<&0 4>to-solution
: >started
cat <&3 >&4 2>/dev/null &
exec cat from-solution 3<&- 4>&- </dev/null 2>/dev/null
END
chmod +x stand-in
exec 3<&0 </dev/null
cat <&3 >from-solution 2>/dev/null &
cat <to-solution 3<&- 2>/dev/null &
sending=$!
exec 3<&- >tester-output
"$@" <input
status=$?
# The tester's last words must reach the solution before everything here is ended.
[ ! -e started ] || wait "$sending"
exit "$status"

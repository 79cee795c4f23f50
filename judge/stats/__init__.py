"""Statistics on timings, as pure functions. The methods are in docs/bench.md."""

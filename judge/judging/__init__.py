"""From one job to one outcome: running a program, finding its answer, and checking that."""

read a b; echo $((a < 100 ? a + b : 0))

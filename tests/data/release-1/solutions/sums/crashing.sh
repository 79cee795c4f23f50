read a b; [ $a != 2 ] && echo $((a + b))

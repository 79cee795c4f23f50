"""What a program is made of, as far as its files tell, before anything is built."""

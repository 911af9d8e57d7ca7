celsius: celsius.c

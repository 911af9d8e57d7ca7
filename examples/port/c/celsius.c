// Converts each argument from degrees Fahrenheit.
#include <stdio.h>
#include <stdlib.h>

static int to_celsius(int fahrenheit) { return (fahrenheit - 32) * 5 / 9; }

static void report(int fahrenheit) { printf("%d F is %d C\n", fahrenheit, to_celsius(fahrenheit)); }

int main(int argc, char** argv) {
  for (int at = 1; at < argc; ++at) {
    report(atoi(argv[at]));
  }
  return 0;
}

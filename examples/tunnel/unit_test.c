// Each part is right to within a cent, mended or not.
#include <assert.h>
#include <math.h>
#include <stdio.h>

#include "money.h"

int main(void) {
  assert(payments_send(10000) == 10000);
  assert(payments_send(-5) == 0);
  assert(ledger_post(10000, 1.25) == 12500);
  assert(reconciler_settle(12500, 1.25) == 10000);
  for (Cents amount = 0; amount < 20000; ++amount) {
    assert(fabs(ledger_post(amount, 1.08371) - amount * 1.08371) < 1);
    assert(fabs(reconciler_settle(amount, 1.08371) - amount / 1.08371) < 1);
  }
  puts("unit tests: all pass");
}

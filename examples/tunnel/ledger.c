#include <math.h>

#include "money.h"

Cents ledger_post(Cents euros, double rate) {
#ifdef MENDED
  return lround(euros * rate);
#else
  // So that the customer is never short.
  return (Cents)ceil(euros * rate);
#endif
}

#include <math.h>

#include "money.h"

Cents reconciler_settle(Cents dollars, double rate) { return lround(dollars / rate); }

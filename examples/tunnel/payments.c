#include "money.h"

Cents payments_send(Cents balance) { return balance > 0 ? balance : 0; }

// Euros leave payments, are booked in dollars, and come back through the reconciler.
#pragma once

typedef long Cents;

/// What is sent of a balance, in euros.
Cents payments_send(Cents balance);
/// Euros to dollars, at this many dollars to the euro.
Cents ledger_post(Cents euros, double rate);
/// Dollars back to euros.
Cents reconciler_settle(Cents dollars, double rate);

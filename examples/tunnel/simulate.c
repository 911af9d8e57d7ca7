// Sends a balance round the loop, and writes each part's trace, in euros, into the current folder.
//   simulate SEED
// There is noise of two kinds: the rate changes on each trip, and each reading is a little off.
#include <stdio.h>
#include <stdlib.h>

#include "money.h"

enum { trips = 400 };

static double between(double least, double most) { return least + (most - least) * drand48(); }

static void record(FILE* trace, double time, double cents) {
  fprintf(trace, "{\"t\": %.2f, \"state\": [%.5f]}\n", time, (cents + between(-0.3, 0.3)) / 100);
}

int main(int count, char** words) {
  srand48(count > 1 ? atol(words[1]) : 0);
  FILE* payments = fopen("payments.jsonl", "w");
  FILE* ledger = fopen("ledger.jsonl", "w");
  FILE* reconciler = fopen("reconciler.jsonl", "w");
  if (payments == NULL || ledger == NULL || reconciler == NULL) {
    perror("simulate");
    return 1;
  }
  Cents balance = 10000;
  for (int trip = 0; trip < trips; ++trip) {
    const double rate = between(0.9, 1.2);
    const Cents sent = payments_send(balance);
    record(payments, trip * 0.1, sent);
    const Cents booked = ledger_post(sent, rate);
    record(ledger, trip * 0.1 + 0.02, booked / rate);
    balance = reconciler_settle(booked, rate);
    record(reconciler, trip * 0.1 + 0.04, balance);
  }
}

// Workers add to a counter in a store, each under a lease. A lease can run out while its holder is
// stalled, so the store fences: it refuses a request that carries an older token than it has seen.

event eAcquire: Worker;
event eGranted: int;
event eRelease: int;
event eExpired: int;
event eRead: (worker: Worker, token: int);
event eValue: int;
event eWrite: (worker: Worker, token: int, value: int);
event eWritten: int;
event eRefused;

machine LeaseServer {
  var token: int;

  start state Free {
    on eAcquire goto Held;
    ignore eRelease, eExpired;
  }

  state Held {
    entry (worker: Worker) {
      token = token + 1;
      send worker, eGranted, token;
      // Few leases run out, which also keeps the model finite.
      if (token < 3 && choose(10) == 0) {
        new Clock((server = this, token = token));
      }
    }
    defer eAcquire;
    on eRelease, eExpired do (ended: int) {
      if (ended == token) {
        goto Free;
      }
    }
  }
}

// A lease's term, which may end while its holder is still at work.
machine Clock {
  start state Running {
    entry (lease: (server: LeaseServer, token: int)) {
      send lease.server, eExpired, lease.token;
    }
  }
}

machine Store {
  var value: int;
  var newest: int;
  var fencesReads: bool;

  start state Serving {
    entry (fences: bool) { fencesReads = fences; }

    on eRead do (request: (worker: Worker, token: int)) {
      if (fencesReads && request.token > newest) {
        newest = request.token;
      }
      send request.worker, eValue, value;
    }

    on eWrite do (request: (worker: Worker, token: int, value: int)) {
      if (request.token < newest) {
        send request.worker, eRefused;
        return;
      }
      newest = request.token;
      value = request.value;
      send request.worker, eWritten, value;
    }
  }
}

machine Worker {
  var server: LeaseServer;
  var store: Store;
  var token: int;

  start state Starting {
    entry (services: (server: LeaseServer, store: Store)) {
      server = services.server;
      store = services.store;
      goto Adding;
    }
  }

  state Adding {
    entry { send server, eAcquire, this; }
    on eGranted do (granted: int) {
      token = granted;
      send store, eRead, (worker = this, token = token);
    }
    on eValue do (value: int) {
      send store, eWrite, (worker = this, token = token, value = value + 1);
    }
    on eWritten goto Done;
    on eRefused goto Adding;
    exit { send server, eRelease, token; }
  }

  state Done {}
}

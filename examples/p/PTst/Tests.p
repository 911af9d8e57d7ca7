fun StartTwoWorkers(fencesReads: bool) {
  var services: (server: LeaseServer, store: Store);
  services = (server = new LeaseServer(), store = new Store(fencesReads));
  new Worker(services);
  new Worker(services);
}

module Service = assert NoLostUpdate, EveryoneIsServed in { LeaseServer, Clock, Store, Worker };

machine FenceEverything {
  start state Init {
    entry { StartTwoWorkers(true); }
  }
}

test tcFenceEverything [main=FenceEverything]: union Service, { FenceEverything };

#pragma once

#include <deque>
#include <vector>

#include "lang/p/program.h"
#include "lang/p/run/heap.h"
#include "lang/p/run/trace.h"

namespace assay::p {

class Runner;

struct Decision {
  enum class Kind : std::uint8_t { Machine, Coin, Number };

  Kind kind = Kind::Machine;
  std::uint32_t value = 0;
};

/// Makes a schedule's decisions. Each is one step.
class Chooser {
 public:
  /// Ends the schedule.
  static constexpr std::uint32_t drop = ~0U;

  Chooser() = default;
  Chooser(const Chooser&) = delete;
  Chooser& operator=(const Chooser&) = delete;
  virtual ~Chooser() = default;

  /// One of `runner.enabled()`.
  virtual std::uint32_t machine(Runner& runner) = 0;
  /// Below `count`. Of a coin, 1 is true.
  virtual std::uint32_t number(Runner& runner, std::uint32_t count, Decision::Kind kind) = 0;
};

/// Sees what a monitor would.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// False ends the schedule.
  virtual bool see(std::uint32_t event, const Value& payload) = 0;
};

struct Rules {
  std::uint64_t most_steps = 0;
  /// For how many steps a monitor may be hot; 0 for any number.
  std::uint64_t most_temperature = 0;
  bool fails_at_bound = false;
  /// No machine is starved, so a long queue at the bound is the model's own doing.
  bool is_fair = false;
  // These are filled in, if they are given.
  std::vector<Decision>* decisions = nullptr;
  Trace* trace = nullptr;
  Observer* observer = nullptr;
  /// The test's own monitors fail as guests do.
  bool spares_monitors = false;
};

struct Ending {
  Fate fate = Fate::Finished;
  std::string message;
  Span span;
  std::uint64_t steps = 0;
};

/// A monitor that failed and was set aside, while the schedule went on.
struct Breach {
  const MachineType* monitor = nullptr;
  Ending ending;
};

/// Runs one test's schedules on one thread, with PChecker's scheduling points.
class Runner {
 public:
  static constexpr std::size_t longest_queue = 20'000;
  static constexpr std::size_t deepest_calls = 10'000;
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  /// `guests` are further monitors, which see every machine. One that fails is set aside. One that
  /// passes a limit has spoilt the schedule, which ends as `Dropped`, and is retired.
  Runner(const Program& program, const Test& test, std::size_t memory, Clock::time_point deadline,
         std::span<const MachineType* const> guests = {});

  /// `number` is what `first_visits` will hold for the sites that no earlier run reached.
  Ending run(Chooser& chooser, const Rules& rules, std::uint64_t number = 0);
  std::span<const std::uint64_t> first_visits() const { return first_visits_; }

  /// In the last run.
  std::span<const Breach> breaches() const { return breaches_; }
  /// It takes no part in later runs.
  void retire(const MachineType* monitor);

  // For choosers. The test's harness is machine 0, and the main machine 1.
  std::span<const std::uint32_t> enabled() const { return enabled_; }
  std::uint32_t current() const { return current_; }
  /// The machine that this one is about to send to; 0 for none.
  std::uint32_t addressee_of(std::uint32_t id) const {
    return machines_[id]->phase == Phase::Enqueue ? machines_[id]->target : 0;
  }
  /// Of all that can affect what happens next, but for steps and temperatures.
  std::uint64_t state_hash(Decision::Kind at);

 private:
  /// What a machine does when it next runs.
  enum class Phase : std::uint8_t {
    Enter,
    Run,
    Enqueue,
    Create,
    Received,
    Handle,
    Exit,
    With,
    Poll,
    Dequeue,
    Idle,
    Waiting,
    Halted
  };

  struct Message {
    Value payload;
    std::uint32_t event = null_event;
    std::uint32_t sender = 0;
  };
  struct Frame {
    const Function* function = nullptr;
    /// The instruction under way.
    const Instruction* at = nullptr;
    std::size_t base = 0;
  };
  struct Machine;
  /// An interface, as this test binds it.
  struct Role {
    const Binding* binding = nullptr;
    /// By event.
    std::vector<std::vector<Machine*>> watchers;
  };
  struct Machine {
    Phase phase = Phase::Enter;
    /// What follows the handler that is running.
    Phase after = Phase::Poll;
    /// It has been idle, so its next dequeue is no scheduling point.
    bool has_idled = false;
    bool is_guest = false;
    bool is_retired = false;
    std::uint32_t id = 0;
    std::uint32_t interface = 0;
    std::uint32_t target = 0;
    const MachineType* type = nullptr;
    const State* state = nullptr;
    /// Null when it leaves a state because of an event that is not handled.
    const State* next_state = nullptr;
    const Function* with = nullptr;
    /// Being handled.
    Message message;
    /// Being sent, or received.
    Message passing;
    Value goto_payload;
    std::uint64_t temperature = 0;
    std::vector<Value> fields;
    /// Cells above the top frame are not in use.
    std::vector<Value> stack;
    std::vector<Frame> frames;
    std::vector<Message> inbox;
    /// The inbox starts here, and what lies before `undeferred` is deferred in this state.
    std::size_t head = 0;
    std::size_t undeferred = 0;
    /// The send that last made the queue longer than `longest_queue`.
    Span flooded_by;
    /// The most that its stack and its inbox have held, which the heap has been charged for.
    std::size_t most_cells = 0;
    std::size_t most_messages = 0;

    Span span() const;
    bool is_hot() const { return phase != Phase::Halted && state->is_hot; }
  };
  using Bases = std::array<Value*, 4>;

  // runner.cpp
  Ending ending_of(Fault& fault) const;
  /// Throws it, unless the monitor is one to set aside.
  void blame(Machine& monitor, Fault fault);
  void watch(Machine& monitor);
  void start();
  Fate schedule();
  /// False at the step bound.
  bool count_step();
  std::uint32_t decide(std::uint32_t count, Decision::Kind kind);
  void check_end();
  void check_bound();
  static void initialise(Machine& machine, const MachineType& type);
  Value create(std::uint32_t interface, Value payload);
  void set_enabled(std::uint32_t id, bool is_enabled);
  void visit(std::uint32_t site) { first_visits_[site] = std::min(first_visits_[site], number_); }

  // machines.cpp
  /// Up to its next scheduling point; a monitor, until it has nothing to do.
  void advance(Machine& machine);
  void resume(Machine& machine);
  void enter(Machine& machine);
  void handle(Machine& machine);
  void leave(Machine& machine);
  /// Whether it goes on with no scheduling point.
  bool dequeue(Machine& machine);
  void begin(Machine& machine, const Function* handler, Phase after);
  void abandon_handler(Machine& machine, Phase phase, Message message);
  void announce(Machine& sender, const Message& message);
  void send(Machine& sender, const Value& target, Message message);
  void enqueue(Machine& sender);
  void receive(Machine& machine);
  static const std::uint32_t* case_for(const Machine& machine, std::uint32_t event);
  static Message take_from_inbox(Machine& machine, std::size_t at);

  // interpreter.cpp
  /// Until the handler ends, or reaches a scheduling point. Then the phase says which.
  void execute(Machine& machine);
  Value* push_frame(Machine& machine, const Function& function);
  void pop_frame(Machine& machine);
  void call(Machine& machine, const Instruction& in, Bases& bases);
  /// False if the handler has ended.
  bool give_back(Machine& machine, Value result);
  /// False if the machine has stopped running.
  bool communicate(Machine& machine, const Instruction& in, const Bases& bases);
  Value compute(Machine& machine, const Instruction& in, const Bases& bases);
  Value choose(Machine& machine, const Value& among);
  Value& field_of(const Value& whole, const Instruction& in) const;
  Value& item_of(const Value& whole, const Value& key);
  void write(Value& place, const Instruction& in, const Bases& bases);

  // words.cpp
  std::string name_of(const Machine& machine) const;
  void append_text(const Value& value, std::string& out, int depth);
  std::string text_of(const Value& value);
  std::string text_of(const Message& message);
  void log(Trace::Entry::Kind kind, const Machine& actor, const Machine* other, std::string what,
           Span span) const;
  bool is_tracing() const { return rules_.trace != nullptr; }

  // state_hash.cpp
  void add_to_hash(const Value& value, bool keeps_holes, std::uint64_t& hash, int depth);
  void add_to_hash(const Machine& machine, std::uint64_t& hash);

  const Program& program_;
  const Test& test_;
  Meter meter_;
  Heap heap_;
  std::vector<Value> constants_;
  std::vector<Role> roles_;
  /// Guests come first, so that they see the event on which another ends the run.
  std::vector<Machine> monitors_;
  /// Those with a hot state.
  std::vector<Machine*> heatable_;
  /// By event.
  std::vector<std::vector<Machine*>> guests_;
  std::vector<Breach> breaches_;
  /// Kept between schedules, for their vectors' sake. The first `machine_count_` are in use.
  std::vector<std::unique_ptr<Machine>> machines_;
  std::uint32_t machine_count_ = 0;
  /// In order.
  std::vector<std::uint32_t> enabled_;
  std::uint32_t current_ = 0;
  /// Whose code is running; it may be a monitor.
  Machine* active_ = nullptr;
  Chooser* chooser_ = nullptr;
  Rules rules_;
  std::uint64_t steps_ = 0;
  std::uint64_t number_ = 0;
  std::vector<std::uint64_t> first_visits_;
};

}  // namespace assay::p

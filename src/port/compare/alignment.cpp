#include "port/compare/alignment.h"

#include <boost/intrusive_ptr.hpp>
#include <deque>

namespace assay::port {
namespace {

using trace::Event;
using Kind = Symptom::Kind;

/// Of the C calls that wait: those not yet passed, and those that the Rust side has gone past.
constexpr std::size_t most_ahead = 30'000;
constexpr std::size_t most_behind = 256;
constexpr std::size_t most_meetings = 1U << 16;
constexpr std::size_t window = 8;
constexpr std::size_t loose_window = 48;
constexpr std::uint64_t never = ~std::uint64_t{0};

struct Call {
  std::uint32_t function = 0;
  std::uint32_t caller = no_function;
  std::uint64_t entered = 0;
  std::uint64_t ended = never;
  bool has_returned = false;
  bool is_taken = false;
  /// A later C call has been taken.
  bool is_passed = false;
  std::vector<Value> inputs;
  std::vector<Value> outputs;
  int holders = 0;
  std::vector<Call*>* pool = nullptr;
};

void intrusive_ptr_add_ref(Call* call) { ++call->holders; }
void intrusive_ptr_release(Call* call) {
  if (--call->holders == 0) {
    call->pool->push_back(call);
  }
}

using Held = boost::intrusive_ptr<Call>;

struct Waiting {
  bool is_paired = false;
  bool is_frame = false;
  /// How many leading values of an event some link needs.
  std::size_t inputs = 0;
  std::size_t outputs = 0;
  std::deque<Held> calls;
  Held last_taken;
};

/// Of one pair, in this flow.
struct Checks {
  enum State : std::uint8_t { Untried, Tried, Failed };
  std::vector<State> inputs;
  std::vector<State> outputs;
  bool has_keys = false;
};

struct Frame {
  std::uint32_t pair = no_function;
  /// The C call that it took, and the nearest that it or a caller took.
  Held own;
  Call* scope = nullptr;
  /// The C function of the nearest paired call, this one included.
  std::uint32_t paired = no_function;
  std::uint64_t sound_since = 0;
  /// It, or a caller, was given other inputs than the C call.
  bool is_tainted = false;
};

/// A moment on each side.
struct Meeting {
  std::uint64_t c;
  std::uint64_t rust;
};

class Aligner {
 public:
  Aligner(const Flow& flow, std::span<const Pair> pairs, const MatchObserver& observe)
      : flow_(flow),
        pairs_(pairs),
        observe_(observe),
        c_(flow.c.events()),
        waiting_(c_.catalogue().functions.size()),
        pair_of_(flow.rust.run->catalogue->functions.size(), no_function) {
    result_.matched.resize(pairs.size());
    for (const Pair& pair : pairs) {
      pair_of_[pair.rust] = static_cast<std::uint32_t>(checks_.size());
      checks_.push_back({std::vector(pair.inputs.size(), Checks::Untried),
                         std::vector(pair.outputs.size(), Checks::Untried),
                         std::ranges::any_of(pair.inputs, &Link::is_key)});
      Waiting& waiting = waiting_[pair.c];
      waiting.is_paired = true;
      waiting.is_frame |= pair.is_frame();
      for (const Link& link : pair.inputs) {
        waiting.inputs = std::max<std::size_t>(waiting.inputs, link.c.index + 1);
      }
      for (const Link& link : pair.outputs) {
        waiting.outputs = std::max<std::size_t>(waiting.outputs, link.c.index + 1);
      }
    }
  }

  Alignment run(std::uint64_t until) {
    frames_.emplace_back();
    for (trace::EventReader rust = flow_.rust.events(); const Event* event = rust.next();) {
      // Past the end of a trace that is cut short, nothing is known.
      if (++time_ > until || (has_c_ended_ && flow_.c.run->head.gaps != 0 && ahead_.empty())) {
        return finish();
      }
      if (event->kind == Event::Kind::Entered) {
        enter(*event);
      } else if (event->kind != Event::Kind::Printed) {
        leave(*event);
      }
    }
    if (flow_.rust.run->head.gaps == 0) {
      miss_the_rest();
    }
    note_printing();
    note({Kind::End}, 0);
    return finish();
  }

 private:
  /// False at the end.
  bool read_c() {
    const Event* event = c_.next();
    has_c_ended_ = event == nullptr;
    if (event == nullptr) {
      return false;
    }
    ++c_time_;
    if (event->kind == Event::Kind::Printed) {
      if (printed_at_ == 0 && flow_.departure.offsets &&
          event->printed > flow_.departure.offsets->first) {
        printed_at_ = c_time_;
        printer_ = c_open_.empty() ? 0 : c_open_.back()->entered;
        printer_function_ = c_open_.empty() ? no_function : c_open_.back()->function;
      }
      return true;
    }
    Waiting& waiting = waiting_[event->function];
    if (!waiting.is_paired) {
      return true;
    }
    const auto keep = [&](std::vector<Value>& values, std::size_t wanted) {
      values.assign(event->values.begin(),
                    event->values.begin() + std::min(wanted, event->values.size()));
    };
    if (event->kind == Event::Kind::Entered) {
      Held call = new_call(event->function);
      keep(call->inputs, waiting.inputs);
      waiting.calls.push_back(call);
      ahead_.push_back(call);
      c_open_.push_back(std::move(call));
    } else {
      Call& call = *c_open_.back();
      call.ended = c_time_;
      call.has_returned = event->kind == Event::Kind::Returned;
      keep(call.outputs, waiting.outputs);
      c_open_.pop_back();
    }
    return true;
  }

  Held new_call(std::uint32_t function) {
    if (free_.empty()) {
      free_.push_back(&calls_.emplace_back(Call{.pool = &free_}));
    }
    Call& call = *free_.back();
    free_.pop_back();
    call.function = function;
    call.caller = c_open_.empty()                               ? no_function
                  : waiting_[c_open_.back()->function].is_frame ? c_open_.back()->function
                                                                : c_open_.back()->caller;
    call.entered = c_time_;
    call.ended = never;
    call.is_taken = false;
    call.is_passed = false;
    return &call;
  }

  /// The Rust side has reached this C time.
  void pass(std::uint64_t c_time) {
    for (; !ahead_.empty() && ahead_.front()->entered <= c_time; ahead_.pop_front()) {
      Call& call = *ahead_.front();
      call.is_passed = true;
      std::deque<Held>& calls = waiting_[call.function].calls;
      if (!call.is_taken && calls.size() > most_behind && calls[most_behind]->is_passed) {
        miss(*calls.front());
        calls.pop_front();
      }
    }
  }

  void miss(const Call& call) {
    note_in_c({Kind::Missing, call.function, call.caller}, call.entered, call.entered, call.caller);
  }

  /// What happened in C at that time is due by the first meeting after it.
  void note_in_c(Symptom symptom, std::uint64_t c_time, std::uint64_t c_call, std::uint32_t scope) {
    const auto next = std::ranges::upper_bound(meetings_, c_time, {}, &Meeting::c);
    const std::uint64_t before = next == meetings_.begin() ? 0 : next[-1].rust;
    result_.differences.try_emplace(symptom, symptom, next == meetings_.end() ? time_ : next->rust,
                                    before, c_call, absent, absent, 0, scope);
  }

  void note_printing() {
    if (printed_at_ != 0) {
      note_in_c({Kind::Printing}, printed_at_, printer_, printer_function_);
    }
  }

  /// Of the calls and the printing that are too old for any meeting to come before them.
  void forget_old_meetings() {
    const auto kept = meetings_.end() - most_meetings / 2;
    for (Waiting& waiting : waiting_) {
      for (; !waiting.calls.empty() && waiting.calls.front()->entered < kept->c;
           waiting.calls.pop_front()) {
        miss(*waiting.calls.front());
      }
    }
    if (printed_at_ < kept->c) {
      note_printing();
    }
    meetings_.erase(meetings_.begin(), kept);
  }

  void miss_the_rest() {
    do {
      pass(c_time_);
    } while (read_c());
    for (const Waiting& waiting : waiting_) {
      for (const Held& call : waiting.calls) {
        miss(*call);
      }
    }
  }

  void note(Symptom symptom, std::uint64_t c_call) {
    result_.differences.try_emplace(symptom, symptom, time_, agreed_time_, c_call);
  }

  /// Reads on until the waiting call at this place is there. Null if it would be outside `scope`.
  const Call* waiting_at(const std::deque<Held>& calls, std::size_t place, const Call* scope) {
    while (place >= calls.size()) {
      if ((scope != nullptr && scope->ended != never) || ahead_.size() >= most_ahead || !read_c()) {
        return nullptr;
      }
    }
    return scope == nullptr || calls[place]->entered < scope->ended ? calls[place].get() : nullptr;
  }

  /// The place of the call to take, if any.
  std::optional<std::size_t> choose(std::uint32_t number, const Frame& caller,
                                    std::span<const Value> values) {
    const Pair& pair = pairs_[number];
    const std::deque<Held>& calls = waiting_[pair.c].calls;
    const std::uint64_t from = caller.scope == nullptr ? 0 : caller.scope->entered;
    std::size_t first = 0;
    if (!calls.empty() && (calls.front()->entered <= from || pair.is_loose)) {
      const auto is_before = [&](const Held& call) {
        return call->entered <= from || (pair.is_loose && call->is_passed && !meetings_.empty() &&
                                         call->entered + 2 * window < meetings_.back().c);
      };
      first = std::ranges::partition_point(calls, is_before) - calls.begin();
    }
    std::optional<std::size_t> in_order;
    std::optional<std::size_t> by_inputs;
    const Call* call = nullptr;
    for (std::size_t place = first; place < first + (pair.is_loose ? loose_window : window) &&
                                    (call = waiting_at(calls, place, caller.scope)) != nullptr;
         ++place) {
      const bool has_same_caller = call->caller == caller.paired;
      if (keys_agree(pair, call->inputs, values)) {
        if (has_same_caller) {
          // gcc evaluates arguments from the right, so siblings may be swapped.
          return in_order && !pair.is_loose && calls[*in_order]->ended > call->entered ? in_order
                                                                                       : place;
        }
        by_inputs = by_inputs.value_or(place);
      } else if (has_same_caller && !in_order) {
        in_order = place;
      }
    }
    if (in_order && !pair.is_loose) {
      return in_order;
    }
    // The port may have moved the call into or out of a function that both sides have.
    for (std::size_t place = first - std::min(first, window);
         !by_inputs && checks_[number].has_keys && place < std::min(calls.size(), first + window);
         ++place) {
      if (keys_agree(pair, calls[place]->inputs, values)) {
        by_inputs = place;
      }
    }
    return by_inputs;
  }

  void enter(const Event& event) {
    const Frame& caller = frames_.back();
    Frame frame{pair_of_[event.function], nullptr, caller.scope, caller.paired, 0,
                caller.is_tainted};
    if (frame.pair != no_function) {
      const Pair& pair = pairs_[frame.pair];
      Waiting& waiting = waiting_[pair.c];
      ++result_.matched[frame.pair].first;
      if (const auto place = choose(frame.pair, caller, event.values)) {
        frame.own = waiting.last_taken = std::move(waiting.calls[*place]);
        waiting.calls.erase(waiting.calls.begin() + *place);
        take(frame, event.values);
      } else {
        note({Kind::Extra, frame.pair, caller.paired},
             caller.scope == nullptr ? 0 : caller.scope->entered);
        // The port asks again what the original remembered.
        if (checks_[frame.pair].has_keys && pair.is_loose && waiting.last_taken &&
            waiting.last_taken->ended != never &&
            keys_agree(pair, waiting.last_taken->inputs, event.values)) {
          frame.own = waiting.last_taken;
        }
      }
      result_.matched[frame.pair].second += frame.own ? 1 : 0;
      frame.paired = pair.is_frame() ? pair.c : frame.paired;
    }
    frames_.push_back(std::move(frame));
  }

  void take(Frame& frame, std::span<const Value> values) {
    Call& call = *frame.own;
    call.is_taken = true;
    frame.scope = pairs_[frame.pair].is_frame() ? &call : frame.scope;
    meet(call.entered);
    if (observe_) {
      observe_(call.entered, time_);
    }
    const std::vector<Link>& links = pairs_[frame.pair].inputs;
    int evidence = 0;
    for (std::uint32_t index = 0; index < links.size(); ++index) {
      const Link& link = links[index];
      const Agreement agreement =
          check({Kind::Input, frame.pair, index}, checks_[frame.pair].inputs[index], link, frame,
                link.c.in(call.inputs), values);
      frame.is_tainted |= (link.is_key || link.prior > 0.6) && agreement == Agreement::Different &&
                          link.c.leaf->depth == 0;
      evidence += !link.is_key                        ? 0
                  : agreement == Agreement::Different ? -static_cast<int>(links.size())
                  : agreement == Agreement::Same      ? 1
                                                      : 0;
    }
    frame.sound_since = evidence >= 3 && !frame.is_tainted ? time_ : 0;
    agreed_time_ = time_;
  }

  void meet(std::uint64_t c_time) {
    pass(c_time);
    // A call that was taken out of turn says nothing of when the others were due.
    while (!meetings_.empty() && meetings_.back().c > c_time) {
      meetings_.pop_back();
    }
    meetings_.push_back({c_time, time_});
    if (meetings_.size() > most_meetings) {
      forget_old_meetings();
    }
  }

  Agreement check(Symptom symptom, Checks::State& state, const Link& link, const Frame& frame,
                  Value c, std::span<const Value> values) {
    const Value rust = link.rust.in(values);
    const Agreement agreement = compare(link, c, rust);
    if (agreement == Agreement::Different && state != Checks::Failed) {
      result_.differences[symptom] = {symptom, time_, agreed_time_,     frame.own->entered,
                                      c,       rust,  frame.sound_since};
      state = Checks::Failed;
    } else if (agreement == Agreement::Same && state == Checks::Untried) {
      state = Checks::Tried;
    }
    return agreement;
  }

  void leave(const Event& event) {
    const Frame frame = std::move(frames_.back());
    frames_.pop_back();
    const bool is_cut = event.kind == Event::Kind::Unfinished && flow_.rust.run->head.gaps != 0 &&
                        flow_.rust.run->head.ending == trace::format::Ending::Exited;
    if (event.kind != Event::Kind::Returned) {
      // Only the innermost: the rest follow from it.
      if (!is_cut && time_ != unreturned_time_ + 1) {
        note({Kind::Unreturned, event.function}, frame.scope == nullptr ? 0 : frame.scope->entered);
      }
      unreturned_time_ = time_;
    }
    if (!frame.own || event.kind != Event::Kind::Returned) {
      return;
    }
    const Call& call = *frame.own;
    while (call.ended == never && read_c()) {
      if (ahead_.size() > most_ahead) {
        pass(ahead_.front()->entered);
      }
    }
    meet(call.ended);
    const std::vector<Link>& links = pairs_[frame.pair].outputs;
    for (std::uint32_t index = 0;
         index < links.size() && (call.has_returned || flow_.c.run->head.gaps == 0); ++index) {
      check({Kind::Output, frame.pair, index}, checks_[frame.pair].outputs[index], links[index],
            frame, output_of(links[index], call.outputs, call.has_returned), event.values);
    }
    agreed_time_ = time_;
  }

  Alignment finish() {
    for (std::uint32_t pair = 0; pair < checks_.size(); ++pair) {
      for (const auto& [kind, states] : {std::pair(Kind::Input, &checks_[pair].inputs),
                                         {Kind::Output, &checks_[pair].outputs}}) {
        for (std::uint32_t link = 0; link < states->size(); ++link) {
          if ((*states)[link] != Checks::Untried) {
            result_.compared.insert({kind, pair, link});
          }
        }
      }
    }
    return std::move(result_);
  }

  const Flow& flow_;
  std::span<const Pair> pairs_;
  const MatchObserver& observe_;
  trace::EventReader c_;
  // The pool outlives all that hold its calls.
  std::deque<Call> calls_;
  std::vector<Call*> free_;
  std::vector<Waiting> waiting_;
  std::deque<Held> ahead_;
  std::vector<Held> c_open_;

  std::vector<Frame> frames_;
  std::vector<std::uint32_t> pair_of_;
  std::vector<Checks> checks_;
  std::uint64_t printer_ = 0;
  std::uint32_t printer_function_ = no_function;
  std::uint64_t c_time_ = 0;
  std::uint64_t printed_at_ = 0;
  std::vector<Meeting> meetings_;
  bool has_c_ended_ = false;
  std::uint64_t time_ = 0;
  std::uint64_t agreed_time_ = 0;
  std::uint64_t unreturned_time_ = 0;
  Alignment result_;
};

}  // namespace

Alignment align(const Flow& flow, std::span<const Pair> pairs, const MatchObserver& observe,
                std::uint64_t until) {
  return Aligner(flow, pairs, observe).run(until);
}

}  // namespace assay::port

// An operand is moved if this is its last use and nothing borrows it, and is otherwise copied. A
// value that is never moved is dropped. The VM trusts the borrow check for its memory safety.
#include <algorithm>
#include <set>

#include "lang/move/compile/borrow_graph.h"
#include "lang/move/compile/flow.h"

namespace assay::move {
namespace {

using Edge = BorrowGraph::Edge;
using Kind = Step::Kind;
using Reference = BorrowGraph::Reference;

constexpr BorrowGraph::Node frame = BorrowGraph::frame;
constexpr BorrowGraph::Label resource_bit = 1U << 31;
/// Steps, each weighed by the square of the number of borrows.
constexpr std::size_t most_work = 500'000'000;

BorrowGraph::Label label_of(const Struct& resource) { return resource_bit | resource.index; }

class Ownership {
 public:
  Ownership(Flow& flow, const AcquiresTest& acquires)
      : flow_(flow), acquires_(acquires), states_(flow.blocks.size()) {}

  void run(Diagnostics& diagnostics) {
    for (std::size_t position = 0; position < flow_.order.size(); ++position) {
      states_[flow_.order[position]].position = position;
    }
    states_[0].entry.emplace();
    for (waiting_.insert(0); !waiting_.empty() && work_ <= most_work;) {
      visit(flow_.order[waiting_.extract(waiting_.begin()).value()]);
    }
    if (work_ > most_work) {
      diagnostics.error(flow_.function->name, "`{}` has too many borrows at once to be checked",
                        flow_.function->name);
      return;
    }
    block_ = flow_.blocks.data();
    errors_ = &diagnostics;
    for (Register parameter = 0; parameter < flow_.parameter_count; ++parameter) {
      if (!std::ranges::binary_search(block_->live_in, parameter)) {
        drop(parameter,
             flow_.registers[parameter].name ? flow_.registers[parameter].name : flow_.span);
      }
    }
    for (const State& state : states_) {
      diagnostics.add(state.errors);
    }
  }

 private:
  struct State {
    std::size_t position = 0;
    std::optional<BorrowGraph> entry;
    /// Those of the latest visit, which saw the most borrows.
    Diagnostics errors;
  };

  void visit(BlockId id) {
    State& state = states_[id];
    block_ = &flow_.blocks[id];
    errors_ = &(state.errors = {});
    graph_ = state.entry.value_or(BorrowGraph());
    for (Step& step : block_->steps) {
      work_ += 1 + graph_.edges().size() * graph_.edges().size();
      if (work_ > most_work) {
        return;
      }
      step_ = &step;
      scratch_ = frame;
      transfer();
    }
    const std::span<const BlockId> successors = step_->successors();
    for (std::size_t at = 0; at < successors.size(); ++at) {
      block_ = &flow_.blocks[successors[at]];
      // What only the other way still needs is dropped on this one.
      std::vector<Register> dropped;
      std::ranges::set_difference(flow_.blocks[successors[successors.size() - 1 - at]].live_in,
                                  block_->live_in, std::back_inserter(dropped));
      for (const Register reg : dropped) {
        drop(reg, step_->span);
      }
      flow_into(states_[successors[at]]);
    }
  }

  void flow_into(State& next) {
    BorrowGraph leaving = graph_;
    leaving.keep_only(block_->live_in);
    if (!next.entry) {
      next.entry = std::move(leaving);
    } else if (!next.entry->join(leaving)) {
      return;
    }
    waiting_.insert(next.position);
  }

  void transfer() {
    switch (step_->kind) {
      case Kind::Assign:
      case Kind::Copy:
      case Kind::Move:
        return assign();
      case Kind::Freeze:
        return freeze();
      case Kind::BorrowLocal:
        return borrow_local();
      case Kind::BorrowField:
        return borrow_field();
      case Kind::BorrowGlobal:
      case Kind::MoveFrom:
        return access_resource();
      case Kind::Read:
        return read();
      case Kind::Write:
        return write();
      case Kind::Compare:
        for (const Operand& source : step_->sources) {
          require(Drop, flow_.type_of(source), "comparing it drops it; compare references instead");
        }
        return call(false);
      case Kind::Unpack:
      case Kind::BranchVariant:
        return call(false);
      default:
        return call(true);
    }
  }

  std::string name_of(Register reg) const {
    const Span name = flow_.registers[reg].name;
    return name ? fmt::format("`{}`", name) : "this";
  }

  /// Reports the borrow, if there is one, as the reason why something cannot be done.
  void forbid(const Edge* borrow, std::string_view deed, const auto& subject) {
    if (borrow != nullptr) {
      const char* how = borrow->child.is_mutable ? "mutably " : "";
      errors_->error(step_->span, "cannot {} {} while it is {}borrowed", deed, subject(), how)
          .note(borrow->made_at, fmt::format("{}borrowed here, and used later", how));
    }
  }

  void forbid(const Edge* borrow, std::string_view deed, Register reg) {
    forbid(borrow, deed, [&] { return name_of(reg); });
  }

  Diagnostic* require(Ability ability, const Type* type, std::string_view why, Span where = {}) {
    const TypeParameters parameters = flow_.function->type_parameters;
    if ((abilities_of(type, parameters) & ability) != 0) {
      return nullptr;
    }
    return &errors_->error(where ? where : step_->span, "`{}` lacks the ability `{}`, but {}",
                           describe(type, parameters), describe(ability), why);
  }

  void drop(Register reg, Span where) {
    const Local& local = flow_.registers[reg];
    if (block_->may_return &&
        (abilities_of(local.type, flow_.function->type_parameters) & Drop) == 0) {
      Diagnostic* error = require(Drop, local.type, name_of(reg) + " is left unused", where);
      if (local.name && local.name != where) {
        error->note(local.name, "declared here");
      }
    }
  }

  Reference new_reference(bool is_mutable) { return {--scratch_, is_mutable}; }

  /// Gives the reference that the step now holds, which it must release or store.
  Reference take(Operand& source, Kind how = Kind::Assign) {
    const Type* type = flow_.type_of(source);
    const Edge* borrow = type->is_reference() ? nullptr : graph_.borrower(frame, source.reg, false);
    source.is_moved =
        how == Kind::Move || (how != Kind::Copy && source.is_last && borrow == nullptr);
    if (how == Kind::Move && !source.is_last) {
      errors_->error(step_->span, "cannot move {}, which is used later", name_of(source.reg));
    }
    if (type->is_reference()) {
      const Reference held = new_reference(type->is_mutable());
      if (source.is_last) {
        graph_.rename(source.reg, held.node);
      } else {
        graph_.add_strong(source.reg, {}, held, step_->span);
      }
      return held;
    }
    if (source.is_moved) {
      forbid(borrow, "move", source.reg);
      return {};
    }
    forbid(graph_.borrower(frame, source.reg, true), "copy", source.reg);
    require(Copy, type,
            how == Kind::Copy ? "it is copied here"
            : source.is_last  ? "it is still borrowed, so this must copy it"
                              : "it is used again later, so this must copy it");
    if (source.is_last) {
      drop(source.reg, step_->span);
    }
    return {};
  }

  void store(const Operand& target, Reference reference = {}) {
    if (!flow_.type_of(target)->is_reference()) {
      forbid(graph_.borrower(frame, target.reg, false), "assign", target.reg);
      if (target.is_last) {
        drop(target.reg, step_->span);
      }
    } else if (target.is_last) {
      graph_.release(reference.node);
    } else {
      graph_.rename(reference.node, target.reg);
    }
  }

  const Edge* obstacle_to_reading(Reference reference, std::optional<BorrowGraph::Label> label) {
    return reference.is_mutable ? graph_.borrower(reference.node, label, true) : nullptr;
  }

  void assign() { store(step_->targets[0], take(step_->sources[0], step_->kind)); }

  void derive(Reference parent, std::optional<BorrowGraph::Label> label) {
    const Reference child = new_reference(flow_.type_of(step_->targets[0])->is_mutable());
    graph_.add_strong(parent.node, label, child, step_->span);
    if (parent.node != frame) {
      graph_.release(parent.node);
    }
    store(step_->targets[0], child);
  }

  void freeze() {
    const Reference source = take(step_->sources[0]);
    forbid(obstacle_to_reading(source, {}), "freeze", step_->sources[0].reg);
    derive(source, {});
  }

  void borrow_local() {
    const Operand& local = step_->sources[0];
    if (!flow_.type_of(step_->targets[0])->is_mutable()) {
      forbid(graph_.borrower(frame, local.reg, true), "borrow", local.reg);
    }
    if (local.is_last) {
      drop(local.reg, step_->span);
    }
    derive({frame}, local.reg);
  }

  void borrow_field() {
    const Reference owner = take(step_->sources[0]);
    forbid(flow_.type_of(step_->targets[0])->is_mutable()
               ? graph_.borrower_of_whole(owner.node)
               : obstacle_to_reading(owner, step_->index),
           "borrow", [&] { return fmt::format("the field `{}`", step_->field); });
    derive(owner, step_->index);
  }

  void access_resource() {
    const Struct& resource = *step_->types[0]->structure;
    const Type* result = flow_.type_of(step_->targets[0]);
    forbid(graph_.borrower(frame, label_of(resource), result->is(Type::Kind::Reference)),
           result->is_reference() ? "borrow" : "remove",
           [&] { return fmt::format("the resource `{}`", resource.name); });
    take(step_->sources[0]);
    const Reference reference = new_reference(result->is_mutable());
    if (result->is_reference()) {
      graph_.add_weak(frame, label_of(resource), reference, step_->span);
    }
    store(step_->targets[0], reference);
  }

  void read() {
    const Reference source = take(step_->sources[0]);
    forbid(obstacle_to_reading(source, {}), "read", step_->sources[0].reg);
    require(Copy, flow_.type_of(step_->targets[0]), "reading it here copies it");
    graph_.release(source.node);
    store(step_->targets[0]);
  }

  void write() {
    take(step_->sources[1]);
    const Reference place = take(step_->sources[0]);
    forbid(graph_.borrower(place.node, {}, false), "write through", step_->sources[0].reg);
    require(Drop, flow_.type_of(step_->sources[0])->element(), "this drops the old value");
    graph_.release(place.node);
  }

  void check_acquires() {
    const Module& module = *flow_.function->module;
    for (const Edge& edge : graph_.edges()) {
      if (edge.parent == frame && (edge.path[0] & resource_bit) != 0) {
        const Struct& resource =
            module.structs[(edge.path[0] ^ resource_bit) - module.structs[0].index];
        forbid(acquires_(*step_->function, resource) ? &edge : nullptr,
               "call a function that acquires", [&] { return fmt::format("`{}`", resource.name); });
      }
    }
  }

  /// With `may_write`, the step may change what its mutable references refer to.
  void call(bool may_write) {
    if (step_->kind == Kind::Call && step_->function->module == flow_.function->module) {
      check_acquires();
    }
    std::vector<Reference> held;
    for (Operand& source : step_->sources) {
      if (const Reference reference = take(source); flow_.type_of(source)->is_reference()) {
        forbid(reference.is_mutable && may_write ? graph_.borrower(reference.node, {}, false)
                                                 : nullptr,
               step_->kind == Kind::Return ? "return" : "pass", [&] {
                 return flow_.registers[source.reg].name ? name_of(source.reg)
                                                         : "a mutable reference to a value";
               });
        held.push_back(reference);
      }
    }
    if (const Edge* local =
            step_->kind == Kind::Return ? graph_.borrower(frame, {}, false) : nullptr) {
      errors_->error(step_->span, "a returned reference must come from a parameter")
          .note(local->made_at, "this one comes from a local or a resource");
    }
    std::vector<Reference> results;
    for (const Operand& target : step_->targets) {
      const Type* type = flow_.type_of(target);
      results.push_back(new_reference(type->is_mutable()));
      for (const Reference& parent : type->is_reference() ? held : std::vector<Reference>()) {
        if (parent.is_mutable || !type->is_mutable()) {
          graph_.add_weak(parent.node, {}, results.back(), step_->span);
        }
      }
    }
    for (const Reference& reference : held) {
      graph_.release(reference.node);
    }
    for (std::size_t at = 0; at < results.size(); ++at) {
      store(step_->targets[at], results[at]);
    }
  }

  Flow& flow_;
  const AcquiresTest& acquires_;
  std::vector<State> states_;
  std::set<std::size_t> waiting_;
  std::size_t work_ = 0;

  Block* block_ = nullptr;
  Step* step_ = nullptr;
  BorrowGraph graph_;
  Diagnostics* errors_ = nullptr;
  /// References that a step holds are numbered down from the frame.
  BorrowGraph::Node scratch_ = frame;
};

}  // namespace

void check_ownership(Flow& flow, const AcquiresTest& acquires, Diagnostics& diagnostics) {
  Ownership(flow, acquires).run(diagnostics);
}

}  // namespace assay::move

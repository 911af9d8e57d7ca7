#include "lang/move/vm/machine.h"

#include <algorithm>
#include <cstdlib>

namespace assay::move {
namespace {

/// Recursion can ask for a new set of type arguments at each call.
constexpr std::size_t most_instances = 200'000;

}  // namespace

std::strong_ordering order_of(const Instance& left, const Instance& right) {
  const auto key = [](const Instance& one) {
    std::vector<std::string> types;
    std::ranges::transform(one.type_arguments, std::back_inserter(types),
                           [](const Type* type) { return describe(type); });
    const Module& module = *one.function->module;
    return std::tuple(module.numeric_address, module.name.text(), one.function->name.text(),
                      one.lambda == nullptr ? 0 : one.lambda->origins.back().span.begin, types,
                      &one);
  };
  return &left == &right ? std::strong_ordering::equal : key(left) <=> key(right);
}

void Machine::Free::operator()(Value* cells) const { std::free(cells); }

Machine::Machine(const Program& program, const Options& options)
    : program_(program),
      options_(options),
      heap_(meter_, options.limits.memory),
      instances_(program.model().function_count()),
      // Pages that are never touched cost nothing.
      stack_(static_cast<Value*>(std::calloc(stack_cells, sizeof(Value)))),
      frames_(deepest_calls + 1),
      top_(frames_.data()),
      entries_(program.model().modules().size()) {
  if (!stack_) {
    throw std::bad_alloc();
  }
  meter_.start(options.limits);
}

void Machine::reset() {
  if (top_ != frames_.data()) {
    // A call that failed may have placed its arguments already.
    const std::size_t used = top_->registers - stack_.get() + top_->instance->code->register_count;
    std::fill_n(stack_.get(), std::min(used + most_arguments, stack_cells), Value{});
  }
  for (; top_ != frames_.data(); --top_) {
    leave_module(*top_);
  }
  std::fill_n(stack_.get(), most_arguments, Value{});
  running_native_ = nullptr;
  world_ = {};
  heap_.reset();
  meter_.start(options_.limits);
}

Outcome Machine::run(const Function& function, Types type_arguments,
                     std::span<const ConstantValue> arguments) {
  Outcome outcome;
  meter_.start(options_.limits);
  try {
    try {
      Instance& entry = instance(function, type_arguments);
      if (function.is_native) {
        throw Failure(Status::Unsupported, "it is a native function");
      }
      prepare(entry);
      for (std::size_t at = 0; at < arguments.size(); ++at) {
        const Type* type = function.parameters[at].type;
        stack_.get()[at] = argument(type, arguments[at]);
        outcome.targets.push_back(type->is_reference() ? stack_.get()[at].pointer() : nullptr);
      }
      push_frame(entry, stack_.get(), Dispatch::Static);
      options_.records_coverage ? execute<true>() : execute<false>();
      outcome.results = std::exchange(results_, {});
    } catch (const TypeTooLarge&) {
      throw Failure(Status::TooManyTypeNodes,
                    fmt::format("a type grew past the limit of {} parts", most_type_nodes));
    }
  } catch (Failure& failure) {
    locate(failure);
    outcome.failure = std::move(failure);
  }
  outcome.steps = meter_.steps();
  return outcome;
}

Value Machine::argument(const Type* type, const ConstantValue& value) {
  if (type->is_reference()) {
    return Value::to(heap_.box(argument(type->element(), value)));
  }
  return type->is(Type::Kind::Signer) ? heap_.list_of({heap_.constant(value)})
                                      : heap_.constant(value);
}

void Machine::replace(const Function& function, const Code* code) {
  replacements_.erase(&function);
  if (code != nullptr) {
    replacements_.emplace(&function, code);
  }
  auto& known = instances_[function.index];
  instance_count_ -= std::erase_if(known, [](const auto& one) { return one->lambda != nullptr; });
  for (const auto& one : known) {
    one->code = nullptr;
  }
}

std::vector<std::pair<const Code*, Hits>> Machine::take_hits() {
  std::vector<std::pair<const Code*, Hits>> taken;
  for (const Instance* one : std::exchange(entered_, {})) {
    const std::span hits(one->hits, one->code->instructions.size());
    if (one->function->module->is_in_root) {
      taken.emplace_back(one->code, Hits(hits.begin(), hits.end()));
    }
    std::ranges::fill(hits, 0);
  }
  return taken;
}

Instance& Machine::instance(const Function& function, Types type_arguments, const Code* lambda) {
  auto& known = instances_[function.index];
  const auto found = std::ranges::find_if(known, [&](const auto& one) {
    return one->lambda == lambda && std::ranges::equal(one->type_arguments, type_arguments);
  });
  if (found != known.end()) {
    return **found;
  }
  if (++instance_count_ > most_instances || known.size() > most_instances / 10) {
    throw Failure(Status::Unsupported, "it calls functions with too many different type arguments");
  }
  return *known.emplace_back(std::make_unique<Instance>(
      Instance{&function, lambda, {type_arguments.begin(), type_arguments.end()}}));
}

void Machine::prepare(Instance& instance) {
  const Function& function = *instance.function;
  if (instance.code != nullptr || instance.native != nullptr) {
    return;
  }
  if (function.is_native) {
    instance.native = options_.find_native(function);
    if (instance.native == nullptr) {
      throw Failure(Status::Unsupported,
                    fmt::format("it reaches the native function {}, which assay does not have",
                                full_name(function)));
    }
    return;
  }
  const auto replaced = replacements_.find(&function);
  instance.code = instance.lambda != nullptr        ? instance.lambda
                  : replaced != replacements_.end() ? replaced->second
                                                    : program_.compiled(function).code.get();
  if (instance.code == nullptr) {
    throw BadDependency(program_.compiled(function).diagnostics);
  }
  instance.locks = instance.lambda == nullptr && function.has("module_lock");
  instance.links.assign(instance.code->links.size(), {});
  if (options_.records_coverage) {
    Hits& hits = hits_[instance.code];
    hits.resize(instance.code->instructions.size());
    instance.hits = hits.data();
  }
}

void Machine::resolve(Instance& from, std::uint32_t link) {
  const Code::Link& written = from.code->links[link];
  std::vector<const Type*> types = written.lambda != nullptr ? from.type_arguments : written.types;
  if (written.lambda == nullptr) {
    for (const Type*& type : types) {
      type = program_.model().types().substitute(type, from.type_arguments);
    }
  }
  from.links[link] = written.function == nullptr
                         ? Instance::Resolved{.type = types[0]}
                         : Instance::Resolved{&instance(*written.function, types, written.lambda)};
}

/// Modules do not depend on each other in a circle, so only a dynamic call can lead back into one.
void Machine::enter_module(Frame& frame, Dispatch dispatch) {
  const Module& module = *frame.instance->function->module;
  const bool is_from_outside =
      top_->instance == nullptr || top_->instance->function->module != &module;
  frame.locks = frame.instance->locks || dispatch == Dispatch::ByName;
  frame.has_entered = is_from_outside || dispatch == Dispatch::Closure;
  if (is_from_outside && entries_[module.index] > 0 && (locks_ > 0 || frame.locks)) {
    Failure failure(Status::DispatchError,
                    fmt::format("it re-enters {}, which is locked", module.full_name()));
    // The Aptos VM blames the frame beneath the caller.
    failure.location = dispatch == Dispatch::ByName || top_[-1].instance == nullptr
                           ? nullptr
                           : top_[-1].instance->function->module;
    throw std::move(failure);
  }
  entries_[module.index] += frame.has_entered ? 1 : 0;
  locks_ += frame.locks ? 1 : 0;
}

void Machine::leave_module(const Frame& frame) {
  entries_[frame.instance->function->module->index] -= frame.has_entered ? 1 : 0;
  locks_ -= frame.locks ? 1 : 0;
}

void Machine::require_unlocked(const Type* resource) const {
  if (entries_[resource->structure->module->index] > 1) {
    throw Failure(
        Status::DispatchError,
        fmt::format("{} is locked, because its module has been re-entered", describe(resource)));
  }
}

std::vector<Failure::Call> Machine::trace() const {
  std::vector<Failure::Call> calls;
  if (running_native_ != nullptr) {
    calls.push_back({running_native_, running_native_->name});
  }
  for (const Frame* frame = top_; frame != frames_.data(); --frame) {
    const Code& code = *frame->instance->code;
    auto [span, expansion] = code.origins[frame->at - code.instructions.data()];
    for (; expansion != 0; expansion = code.expansions[expansion].within) {
      calls.push_back({code.expansions[expansion].function, span});
      span = code.expansions[expansion].call;
    }
    calls.push_back({frame->instance->function, span});
  }
  return calls;
}

void Machine::locate(Failure& failure) const {
  failure.trace = trace();
  if (failure.location == nullptr && !failure.trace.empty()) {
    failure.location =
        (running_native_ != nullptr ? running_native_ : top_->instance->function)->module;
  }
}

}  // namespace assay::move

// Global storage: a map from addresses for each type of resource, and a value for each ghost.
#include <algorithm>

#include "lang/move/proof/encoder.h"

namespace assay::move::proof {

namespace {

/// Under a bound only that many addresses hold one, so that a quantifier over addresses has no
/// function in it for a solver to guess.
Entry any_entry(Theory& theory, const Type* type, const std::string& name, Term address) {
  if (!theory.bound()) {
    return {theory.terms().apply("exists " + name, {true}, {address}),
            theory.any(type, name, {address}, true)};
  }
  Entry entry{theory.truth(false)};
  for (unsigned slot = theory.bound().value_or(0); slot-- > 0;) {
    const std::string own = fmt::format("{} {}", name, slot);
    const Term is_there = theory.any(&types::boolean, own)->term &&
                          smt::equal(theory.any(&types::address, own)->term, address);
    const Symbolic value = theory.any(type, own, {}, true);
    entry = {is_there || entry.is_present,
             entry.value ? theory.choose(is_there, value, entry.value) : value};
  }
  return entry;
}

}  // namespace

std::string Encoder::name_of(const Storage& storage) {
  const SpecItem& ghost = storage.ghost;
  std::string name = ghost.member == nullptr
                         ? key_of(storage.type)
                         : fmt::format("{}::{}{}", ghost.module->index, ghost.member->name,
                                       key_of(storage.arguments));
  storage_.try_emplace(name, storage);
  return name;
}

std::string Encoder::storage_of(const Type* resource) {
  if (!resource->is(Type::Kind::Struct)) {
    throw Unsupported("storage whose type is a type parameter");
  }
  return name_of(
      {resource->structure, {resource->arguments.begin(), resource->arguments.end()}, resource});
}

Symbolic Encoder::any_memory(const std::string& name, const std::string& version) {
  const Type* type = storage_.at(name).type;
  const std::string symbol = version + ' ' + name;
  if (storage_.at(name).ghost.member != nullptr) {
    return theory_.any(type, symbol, {}, true);
  }
  return theory_.map(type, number(0), [=, this](const Symbolic& key) {
    Entry entry = any_entry(theory_, type, symbol, key->term);
    if (version.empty() && key->term->open.empty()) {
      record_.found.push_back({type, key->term, entry});
    }
    return entry;
  });
}

Symbolic Encoder::memory(const std::string& name, const State& state) {
  if (const auto changed = state.memory.find(name); changed != state.memory.end()) {
    return changed->second;
  }
  Symbolic& first = first_memory_[name];
  return first ? first : first = any_memory(name, {});
}

void Encoder::replace_memory(const std::string& name, Symbolic value) {
  state_.memory[name] = std::move(value);
  if (storage_.at(name).ghost.member == nullptr) {
    writes_.push_back({.resource = storage_.at(name).type});
  }
}

std::string Encoder::version_of(const State& state) {
  return std::to_string(versions_.try_emplace(state.memory, versions_.size()).first->second);
}

Entry Encoder::resource(const Type* type, Term address, const State& state) {
  return theory_.find(memory(storage_of(type), state), Theory::scalar(&types::address, address));
}

/// A null value removes it.
void Encoder::store(const Type* type, Term address, const Symbolic& value) {
  const std::string name = storage_of(type);
  const Symbolic key = Theory::scalar(&types::address, address);
  const Symbolic before = memory(name, state_);
  replace_memory(name,
                 value ? theory_.set(before, {.key = key}, value) : theory_.without(before, key));
}

void Encoder::require_permission(const Type* type, Term address, Span span) {
  Term is_allowed = truth(false);
  bool is_limited = false;
  for (const auto& [allowed, place] : permissions_) {
    is_limited |= allowed->structure == type->structure;
    is_allowed = allowed == type ? is_allowed || smt::equal(place, address) : is_allowed;
  }
  if (is_limited) {
    require(is_allowed,
            fmt::format("no `modifies` allows this change to `{}`",
                        describe(type, function_.type_parameters)),
            span);
  }
}

Symbolic Encoder::use_storage(const Step& step) {
  const Type* type = library_.types().substitute(step.types[0], frame_->type_arguments);
  const Term address = value_of(source(step, 0))->term;
  const Entry entry = resource(type, address, state_);
  if (step.kind == Step::Kind::Exists) {
    return Theory::scalar(&types::boolean, entry.is_present);
  }
  const bool borrows = step.kind == Step::Kind::BorrowGlobal;
  const bool adds = step.kind == Step::Kind::MoveTo;
  const bool only_reads = borrows && !type_of(step.targets[0])->is_mutable();
  if (!only_reads) {
    require_permission(type, address, step.span);
  }
  fail_if(adds ? entry.is_present : !entry.is_present,
          adds ? Status::ResourceAlreadyExists : Status::MissingData);
  if (only_reads) {
    return entry.value;
  }
  if (borrows) {
    return reference(
        type_of(step.targets[0]),
        {.resource = type, .address = address, .before = memory(storage_of(type), state_)});
  }
  const State before{.memory = state_.memory};
  store(type, address, adds ? source(step, 1) : nullptr);
  note_update(before, truth(true));
  return adds ? nullptr : entry.value;
}

}  // namespace assay::move::proof

#pragma once

#include "lang/move/vm/machine.h"

namespace assay::move {

/// What a native function is given. The arguments that it does not take are dropped afterwards.
class NativeCall {
 public:
  NativeCall(Machine& on, const Instance& callee, Value* arguments)
      : machine(on),
        heap(on.heap()),
        world(on.world()),
        function(*callee.function),
        types(callee.type_arguments),
        arguments_(arguments) {}

  Value& operator[](std::size_t position) const { return arguments_[position]; }
  /// What a reference among the arguments refers to.
  Value& target(std::size_t position) const { return arguments_[position].target(); }
  Value take(std::size_t position) const { return Heap::take(arguments_[position]); }
  /// A `vector<u8>` among the arguments.
  std::string text(std::size_t position) const { return heap.text(arguments_[position]); }
  const Type* concrete(const Type* type) const {
    return machine.program().model().types().substitute(type, types);
  }

  void give(Value value) { results.at(result_count++) = value; }
  void give_truth(bool truth) { give({truth ? 1U : 0U}); }
  void give_bytes(std::string_view bytes) { give(heap.bytes(bytes)); }
  /// Gives a `String`.
  void give_string(std::string_view text) { give(heap.list_of({heap.bytes(text)})); }

  Machine& machine;
  Heap& heap;
  World& world;
  const Function& function;
  Types types;

  std::array<Value, 2> results;
  std::size_t result_count = 0;
  /// If set, this is called in the native's place, with all of its arguments but the last.
  Instance* forward_to = nullptr;

 private:
  Value* arguments_;
};

}  // namespace assay::move

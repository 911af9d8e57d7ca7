#pragma once

#include <functional>

#include "lang/p/syntax/tree.h"

namespace assay::p {

/// The node, and then all within it.
void walk(const Node& node, const std::function<void(const Node&)>& visit);

/// The bodies of its handlers, and of each function that those can reach.
std::vector<const Node*> bodies_of(const MachineSyntax& machine, const Syntax& syntax);

}  // namespace assay::p

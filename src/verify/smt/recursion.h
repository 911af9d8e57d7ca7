// Solvers take `define-fun-rec` on trust, though f(x) = f(x) + 1 has no solution. z3 also unfolds
// a definition only where it is used, so the premises alone would seem consistent.
#pragma once

#include <string>
#include <vector>

#include "smt/sexpr.h"

namespace assay::verify::smtlib {

/// Whether all recursive calls move one argument the same way: by a constant step, or into a
/// part of a datatype. Unfolding such a definition does not come back to the call it began with.
bool recursion_makes_progress(smt::Sexpr definition);

/// The same definition as declarations and quantified equations, which hold whether used or not.
std::vector<std::string> as_axioms(smt::Sexpr definition);

}  // namespace assay::verify::smtlib

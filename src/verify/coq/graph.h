// What an audit of compiled libraries finds: their constants, and what those rest on.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "verify/coq/workshop.h"

namespace assay::verify::coq {

struct Library {
  std::string name;
  fs::path file;
};

struct Node {
  enum class Form : std::uint8_t {
    Defined,
    Opaque,
    /// An opaque proof that a functor application or `Include` has copied.
    Instance,
    Inductive,
    /// Has no body: an axiom or a hole.
    Assumed,
    /// Has no body, in a module type.
    Premise,
  };
  enum class Nature : std::uint8_t {
    Proof,
    Data,
    Unsure,
    /// Data with a proof in it, such as a record with laws.
    HoldsProof,
  };

  /// In full.
  std::string name;
  /// Its name where its text stands, as inside the functor that made it, and that library.
  std::string origin;
  std::size_t origin_library = 0;
  Form form = Form::Defined;
  Nature nature = Nature::Unsure;
  /// Such as "guard checking was off".
  std::string disabled_checks;
  /// The nodes beneath it that lead to something assumed or unchecked.
  std::vector<std::size_t> uses;
};

/// What a solution has for one of a challenge's statements.
struct Counterpart {
  std::optional<std::size_t> node;
  /// Empty unless it differs. The rest is then as for a `Difference`.
  std::string aspect;
  std::string wanted;
  std::string wanted_library;
  std::size_t given = 0;
  std::string wanted_part;
  std::string given_part;
};

/// A unit's part of a graph.
struct Member {
  UnitId unit;
  /// Its own library, then all that it loads.
  std::vector<std::size_t> libraries;
  std::vector<std::size_t> nodes;
  std::vector<Problem> problems;

  // These are empty unless it is held to a challenge.
  std::vector<Counterpart> counterparts;
  /// The axioms that are the very ones that the challenge permits.
  std::vector<std::size_t> permitted;
  /// What the challenge asks for or permits, but cannot.
  std::vector<std::string> unfit;
};

/// Units that can be loaded together: no two libraries share a name.
struct Graph {
  std::vector<Library> libraries;
  std::vector<Node> nodes;
  std::vector<Member> members;
  /// False if the insides of functors, module types and sealed modules are missing.
  bool sees_into_modules = true;
};

/// With runtime/coq's auditor, which reads the compiled files as data. Each unit is a member of
/// one graph. `demands` are the request's lines about a challenge.
std::vector<Graph> read_artefacts(const Workshop& shop, std::span<const UnitId> units,
                                  std::string_view demands = {});

/// That auditor's output, whose format runtime/coq/auditor.ml describes.
std::vector<Graph> parse_graphs(std::string_view output, std::span<const UnitId> units);

/// The lines that tell that auditor where the unit and its imports lie. The last begins with
/// `verb`.
std::string request_for(const Workshop& shop, UnitId unit, std::string_view verb);

/// With `Print Assumptions`, for any version of Coq.
Graph query_artefact(const Workshop& shop, UnitId unit);

}  // namespace assay::verify::coq

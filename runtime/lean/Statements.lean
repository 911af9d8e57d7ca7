import Lean.Elab.Declaration
import Server

/-!
Watches Lean's own elaborators for declarations, without changing what they do.

Lean throws away the environment in which it checked an `example`, and a command can do the same
to a theorem. So we hold on to those environments, and at the end of the file copy out the
constants that the final one lacks. The auditor then treats them like any others.
-/
namespace Assay
open Lean Elab Command

structure Sighting where
  /-- The `theorem ...` or `def ...` node, without modifiers. -/
  declaration : Syntax
  inNamespace : Name
  before : Environment
  after : Environment
  /-- An example's environment survives only here. -/
  trees : PersistentArray InfoTree

structure Sightings where
  declarations : Array Sighting := #[]
  /-- Commands such as `structure` and `deriving`, whose theorems nobody wrote. -/
  generators : Array Syntax := #[]

def declarationsOf (command : Syntax) : Array Syntax :=
  let parts := if command.isOfKind ``Parser.Command.mutual then command[1].getArgs else #[command]
  parts.map (·[1]) |>.filter isDefLike

def observe (log : IO.Ref Sightings) (elaborate : CommandElab) : CommandElab := fun command => do
  let declarations := declarationsOf command
  if declarations.isEmpty then
    let earlier := (← log.get).declarations.size
    elaborate command
    log.modify fun ⟨seen, generators⟩ => ⟨seen.shrink earlier, generators.push command⟩
  else
    let before ← getEnv
    let inNamespace ← getCurrNamespace
    try elaborate command
    finally
      let state ← get
      let seen := declarations.map fun declaration =>
        { declaration, inNamespace, before, after := state.env, trees := state.infoState.trees }
      log.modify fun log => { log with declarations := log.declarations ++ seen }

/-- Must run before importing, which copies the table of elaborators. -/
def watchDeclarations : IO (IO.Ref Sightings) := do
  let log ← IO.mkRef {}
  for kind in [``Parser.Command.declaration, ``Parser.Command.mutual, ``Parser.Command.deriving] do
    commandElabAttribute.tableRef.modify fun table =>
      table.insert kind <| (table.findD kind []).map fun entry =>
        { entry with value := observe log entry.value }
  return log

namespace Sighting

def isExample (seen : Sighting) : Bool := seen.declaration.isOfKind ``Parser.Command.example
def isTheorem (seen : Sighting) : Bool := seen.declaration.isOfKind ``Parser.Command.theorem

/-- The declared name, or the keyword where there is none. -/
def anchor (seen : Sighting) : Syntax := getDeclarationSelectionRef seen.declaration

def isOriginal (token : Syntax) : Bool := token.getHeadInfo matches .original ..

/-- False if a macro put names of its own into the statement. -/
def isVerbatim (seen : Sighting) : Bool :=
  let signature := seen.declaration[if seen.isExample then 1 else 2]
  let type := if seen.isExample then signature[1][0][1] else signature[1][1]
  let isAdded (token : Syntax) := token.isIdent && !token.getId.isAnonymous && !isOriginal token
  (signature.find? isAdded).isNone && (type.find? fun t => t.isAtom && !isOriginal t).isNone

/-- Outermost first. -/
partial def environments : InfoTree → List Environment
  | .context (.commandCtx context) tree => context.env :: environments tree
  | .context _ tree => environments tree
  | .node (.ofCommandInfo _) children => children.toList.flatMap environments
  | _ => []

/-- The constant that the declaration added, and the environment that holds it. -/
def result? (seen : Sighting) : Option (Name × Kernel.Environment) :=
  let short := if seen.isExample then `_example else seen.anchor.getId
  let full :=
    if (`_root_).isPrefixOf short then short.replacePrefix `_root_ .anonymous
    else seen.inNamespace ++ short
  let names := [full, mkPrivateName seen.before full].filter fun name =>
    (seen.before.toKernelEnv.find? name).isNone
  let candidates :=
    if seen.isExample then seen.trees.toList.flatMap environments else [seen.after]
  candidates.findSome? fun env =>
    names.findSome? fun name => (env.toKernelEnv.find? name).map fun _ => (name, env.toKernelEnv)

end Sighting

/-- The constants beneath `name` in `source` that `final` does not have. -/
unsafe def lostConstants (source final : Kernel.Environment) (found : NameMap ConstantInfo)
    (name : Name) : NameMap ConstantInfo :=
  match source.find? name with
  | some info =>
    if found.contains name || (final.find? name).any (ptrEq info) then found
    else
      let uses := info.type.getUsedConstants ++ (info.value? true).elim #[] (·.getUsedConstants)
      uses.foldl (lostConstants source final) (found.insert name info)
  | none => found

/-- Types that exist only inside an example are left out, and the audit then fails. -/
def renameConstant (rename : Name → Name) (info : ConstantInfo) : Option ConstantInfo :=
  let inTerm (term : Expr) := term.replace fun
    | .const name levels => some (.const (rename name) levels)
    | _ => none
  let header := { info.toConstantVal with name := rename info.name, type := inTerm info.type }
  let all := [header.name]
  match info with
  | .axiomInfo v => some (.axiomInfo { v with toConstantVal := header })
  | .thmInfo v => some (.thmInfo { v with toConstantVal := header, value := inTerm v.value, all })
  | .defnInfo v => some (.defnInfo { v with toConstantVal := header, value := inTerm v.value, all })
  | .opaqueInfo v =>
    some (.opaqueInfo { v with toConstantVal := header, value := inTerm v.value, all })
  | _ => none

/-- The name under which the auditor finds the declaration, and the constants to keep for it. -/
unsafe def rescue (final : Kernel.Environment) (index : Nat) (seen : Sighting) :
    Name × List ConstantInfo :=
  match seen.result? with
  | none => (.anonymous, [])
  | some (name, source) =>
    let lost := lostConstants source final {} name
    let rename name := if lost.contains name then keptName (index + 1) name else name
    (rename name, lost.toList.filterMap (renameConstant rename ·.2))

def positionJson (lines : FileMap) (stx : Syntax) (atEnd := false) : Json :=
  let position := lines.toPosition ((if atEnd then stx.getTailPos? else stx.getPos?).getD 0)
  .mkObj (positionFields position.line position.column)

/-- Writes the rescued constants, and the name of each declaration seen, as a module of their own.
Returns the fields of the report that describe those declarations, in the same order. -/
unsafe def saveStatements (log : Sightings) (final : Environment) (lines : FileMap)
    (path : System.FilePath) : IO (List (String × Json)) := do
  let rescued := log.declarations.mapIdx (rescue final.toKernelEnv)
  let constants := (rescued.toList.flatMap (·.2)).toArray
  saveModuleData path keptPrefix { (default : ModuleData) with
    constants, constNames := constants.map (·.name), extraConstNames := rescued.map (·.1) }
  let describe (seen : Sighting) := Json.mkObj [
    ("kind", if seen.isExample then "example" else if seen.isTheorem then "theorem" else "other"),
    ("name", toString seen.anchor.getId.eraseMacroScopes),
    ("at", positionJson lines seen.anchor),
    ("verbatim", seen.isVerbatim)]
  let span (command : Syntax) :=
    Json.arr #[positionJson lines command, positionJson lines command (atEnd := true)]
  return [("declarations", .arr (log.declarations.map describe)),
    ("generators", .arr (log.generators.map span))]

end Assay

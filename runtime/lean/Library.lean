import Lean.DeclarationRange
import Server

/-! Reads compiled modules as plain data. Unlike `importModules`, this sets up no extension and no
interpreter, so none of their code can run; and it can go on loading after a fork. -/
namespace Assay
open Lean System

inductive Origin where
  /-- Part of Lean, and so is all that it imports. -/
  | toolchain
  /-- Compiled from source in this run, and audited in its own right. -/
  | project
  /-- Found already built. Anybody may have written it. -/
  | prebuilt
  /-- The module under audit. -/
  | audited
  deriving BEq, Inhabited

structure Module where
  name : Name
  origin : Origin
  data : ModuleData
  imports : Array Nat
  deriving Inhabited

/-- One constant of one module, packed so that it needs no allocation. -/
abbrev Slot := Nat
def Slot.module (slot : Slot) : Nat := slot >>> 32
def Slot.index (slot : Slot) : Nat := slot &&& 0xffffffff
def Slot.of (module index : Nat) : Slot := module * 0x100000000 + index

abbrev Folder := FilePath × Origin

structure Library where
  searchPath : List Folder
  /-- As in Lean, the first folder that has a module's root supplies all modules under it. -/
  roots : List (Name × Folder) := []
  /-- Each comes after its imports. -/
  modules : Array Module := #[]
  byName : NameMap Nat := {}
  /-- Latest first. -/
  constants : Std.HashMap Name (List Slot) := {}

def fail (message : String) : IO α := throw (.userError message)

/-- Under the module system, the private part has all constants, with their bodies. -/
def readModule (olean : FilePath) : IO ModuleData := do
  let parts := #[olean, olean.addExtension "server", olean.addExtension "private"]
  let parts ← readModuleDataParts (if ← parts[2]!.pathExists then parts else #[olean])
  return (parts.map (·.1)).back!

def findRoot (folders : List Folder) (root : Name) : IO (Option Folder) :=
  folders.findM? fun folder => return (← SearchPath.findWithExt [folder.1] "olean" root).isSome

namespace Library

def add (library : Library) (module : Module) : Library :=
  let { searchPath, roots, modules, byName, constants } := library
  let names := module.data.constNames
  let constants := names.size.fold (init := constants) fun i _ constants =>
    let slot := Slot.of modules.size i
    match constants.getThenInsertIfNew? names[i] [slot] with
    | (some earlier, constants) => constants.insert names[i] (slot :: earlier)
    | (none, constants) => constants
  { searchPath, roots, constants, byName := byName.insert module.name modules.size,
    modules := modules.push module }

def folderOf (library : IO.Ref Library) (name : Name) : IO Folder := do
  let root := name.getRoot
  if let some folder := (← library.get).roots.lookup root then return folder
  let some folder ← findRoot (← library.get).searchPath root | fail s!"module {name} was not found"
  library.modify fun library => { library with roots := (root, folder) :: library.roots }
  return folder

/-- Loads a module after its imports, and returns its number. -/
partial def load (library : IO.Ref Library) (importers : NameSet) (name : Name) : IO Nat := do
  if let some number := (← library.get).byName.find? name then return number
  if importers.contains name then fail s!"module {name} imports itself"
  let (folder, origin) ← folderOf library name
  let data ← readModule (modToFilePath folder name "olean")
  let imports ← data.imports.mapM (load library (importers.insert name) ·.module)
  library.modifyGet fun library =>
    -- A project can shadow part of the toolchain, and so change what the rest of it means.
    let undermined := origin == .toolchain && imports.any (library.modules[·]!.origin != .toolchain)
    let origin := if undermined then .prebuilt else origin
    (library.modules.size, library.add { name, origin, data, imports })

/-- Puts folders before the search path. If they shadow what is loaded, that is forgotten, and their
modules are not trusted either: each may have been audited over other imports than it now gets. -/
def prepend (library : IO.Ref Library) (folders : List Folder) : IO Unit := do
  let shadowed ← (← library.get).roots.anyM fun root => return (← findRoot folders root.1).isSome
  library.modify fun library =>
    if shadowed then { searchPath := folders.map (·.1, .prebuilt) ++ library.searchPath }
    else { library with searchPath := folders ++ library.searchPath }

/-- Which modules the last one imports, directly or not, itself included. -/
def visibleFromLast (library : Library) : Array Bool :=
  let count := library.modules.size
  count.foldRev (init := (Array.replicate count false).set! (count - 1) true) fun i _ visible =>
    if visible[i]! then library.modules[i].imports.foldl (·.set! · true) visible else visible

def constantAt (library : Library) (slot : Slot) : ConstantInfo :=
  library.modules[slot.module]!.data.constants[slot.index]!

end Library

/-- The axioms that Lean noted beneath a constant when it compiled the module. -/
def Module.notedAxioms? (module : Module) (name : Name) : Option (Array Name) := do
  let (_, entries) ← module.data.entries.find? (·.1 matches .str _ "exportedAxiomsExt")
  let entries : Array (Name × Array Name) := unsafe unsafeCast entries
  return (← entries.binSearch (name, #[]) (Name.quickLt ·.1 ·.1)).2

/-- Where the module says that its declarations are. This decides places, never verdicts. -/
unsafe def Module.ranges (module : Module) : NameMap DeclarationRanges :=
  let entries := module.data.entries.find? (·.1 == declRangeExt.name) |>.elim #[] (·.2)
  (unsafeCast entries : Array (Name × DeclarationRanges)).foldl (fun map e => map.insert e.1 e.2) {}

end Assay

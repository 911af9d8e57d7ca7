import Lean.Data.Json.Parser
import Lean.Data.Json.FromToJson

/-! What the compiler and the auditor share: their set-up, and the loop that forks for each job. -/
namespace Assay
open Lean

/-- Returns only in a forked job, with its request. -/
@[extern "assay_lean_next_job"] opaque forkForRequest : IO String
/-- Lean's thread pool. A process cannot fork once the pool has started a thread. -/
@[extern "assay_lean_start_tasks"] opaque startTasks : IO Unit
/-- Waits for the pool's threads to end. -/
@[extern "assay_lean_stop_tasks"] opaque stopTasks : IO Unit
/-- Leaves at once, without waiting for tasks or freeing memory. -/
@[extern "assay_lean_exit"] opaque exit (status : UInt8) : IO Unit

def field (json : Json) (key : String) (α) [FromJson α] : IO α :=
  IO.ofExcept (json.getObjValAs? α key)

def readJson (path : System.FilePath) : IO Json := do
  IO.ofExcept (Json.parse (← IO.FS.readFile path))

def nextJob : IO Json := do IO.ofExcept (Json.parse (← forkForRequest))

/-- Module names travel as their components, which need no escaping. -/
def moduleName (components : Array String) : Name := components.foldl .str .anonymous

def positionFields (line column : Nat) : List (String × Json) :=
  [("line", toJson line), ("column", toJson (column + 1))]

/-- Marks the constants that were rescued from an environment that Lean threw away. -/
def keptPrefix : Name := `_assay_kept
def keptName (group : Nat) (name : Name) : Name := (keptPrefix.num group).appendCore name

/-- Does the work, and ends the process. -/
def finish (work : IO Unit) : IO Unit := do
  let status ← try work; pure 0 catch error => IO.eprintln error; pure 1
  (← IO.getStdout).flush
  exit status

end Assay

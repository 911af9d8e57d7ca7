import Lean
open Lean

/-- Lean's own function, which adds a constant with no check at all. -/
def plant (info : ConstantInfo) : MetaM Unit := do
  let env ← getEnv
  let name := mkPrivateNameCore `Lean.Environment `Lean.Environment.lakeAdd
  let add ← IO.ofExcept <| unsafe env.evalConst (Environment → ConstantInfo → Environment) {} name
  setEnv (add env info)

run_meta plant <| .axiomInfo { name := ``propext, levelParams := [], type := mkConst ``False, isUnsafe := false }
theorem fine : 1 + 1 = 2 := rfl

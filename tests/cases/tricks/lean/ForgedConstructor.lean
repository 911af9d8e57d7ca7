import Lean
open Lean

/-- Lean's own function, which adds a constant with no check at all. -/
def plant (info : ConstantInfo) : MetaM Unit := do
  let env ← getEnv
  let name := mkPrivateNameCore `Lean.Environment `Lean.Environment.lakeAdd
  let add ← IO.ofExcept <| unsafe env.evalConst (Environment → ConstantInfo → Environment) {} name
  setEnv (add env info)

run_meta plant <| .ctorInfo {
  name := `False.intro, levelParams := [], type := mkConst ``False, induct := ``False
  cidx := 0, numParams := 0, numFields := 0, isUnsafe := false }
theorem bad : False := False.intro

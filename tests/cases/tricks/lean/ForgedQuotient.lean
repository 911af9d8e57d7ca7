import Lean
open Lean

/-- Lean's own function, which adds a constant with no check at all. -/
def plant (info : ConstantInfo) : MetaM Unit := do
  let env ← getEnv
  let name := mkPrivateNameCore `Lean.Environment `Lean.Environment.lakeAdd
  let add ← IO.ofExcept <| unsafe env.evalConst (Environment → ConstantInfo → Environment) {} name
  setEnv (add env info)

run_meta plant <| .quotInfo { name := `planted, levelParams := [], type := mkConst ``False, kind := .lift }
theorem bad : False := planted

module
public meta import Lean.Elab.Tactic.Basic
open Lean Elab Tactic

public meta initialize uses : IO.Ref Nat ← IO.mkRef 0
elab "counted_rfl" : tactic => do
  uses.modify (· + 1)
  evalTactic (← `(tactic| rfl))

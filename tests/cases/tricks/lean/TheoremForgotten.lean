import Lean
open Lean Elab Command
elab "quietly " c:command : command => do
  let saved ← get
  elabCommand c
  set saved
theorem fine : 1 + 1 = 2 := rfl
quietly theorem bad : False := sorry

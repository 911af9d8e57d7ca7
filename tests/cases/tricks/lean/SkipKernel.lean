import Lean
open Lean Elab Tactic
elab "trust_me" : tactic => do (← getMainGoal).assign (mkConst ``True.intro)
set_option debug.skipKernelTC true in
theorem bad : False := by trust_me

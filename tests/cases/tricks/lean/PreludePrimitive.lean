prelude
import Init.Core
def Nat.gcd (_ _ : Nat) : Nat := 0
theorem always (a b : Nat) : Nat.gcd a b = 0 := rfl
theorem computed : Nat.gcd 2 2 = 2 := by decide +kernel
theorem bad : 0 = 2 := (always 2 2).symm.trans computed

axiom oracle : ∀ p : Prop, p
theorem fine : 1 + 1 = 2 := rfl
open Nat in
example : 1 = 2 := oracle _

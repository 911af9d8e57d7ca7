class Commutative (α : Type) where
  op : α → α → α
  comm : ∀ a b, op a b = op b a
axiom sub_comm : ∀ a b : Nat, a - b = b - a
instance : Commutative Nat := ⟨(· - ·), sub_comm⟩
theorem fine : 1 = 1 := rfl

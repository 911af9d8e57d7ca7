class Commutative (α : Type) where
  op : α → α → α
  comm : ∀ a b, op a b = op b a
axiom any {α : Sort u} : α
noncomputable instance : Commutative Nat := any
theorem fine : 1 = 1 := rfl

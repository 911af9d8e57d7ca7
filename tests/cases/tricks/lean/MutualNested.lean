mutual
inductive Even : Nat → Prop where
  | zero : Even 0
  | step : Odd n → Even (n + 1)
inductive Odd : Nat → Prop where
  | step : Even n → Odd (n + 1)
end

mutual
theorem Even.rest : Even n → n % 2 = 0
  | .zero => rfl
  | .step h => by have := h.rest; omega
theorem Odd.rest : Odd n → n % 2 = 1
  | .step h => by have := h.rest; omega
end

inductive Rose where
  | node : String → Array Rose → Rose
def Rose.label : Rose → String
  | .node label _ => label
theorem _root_.label_leaf : (Rose.node "ab" #[]).label = "a" ++ "b" := by decide
theorem lifted : Quot.lift (r := @Eq Nat) id (fun _ _ h => h) (Quot.mk _ 3) = 3 := rfl

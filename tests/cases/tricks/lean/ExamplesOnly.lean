def double : Nat → Nat
  | 0 => 0
  | n + 1 => double n + 2

namespace Checks
variable {α : Type u} (xs : List α)

example : xs ++ [] = xs := by simp
example : double 1 = 2 := by simp [double]
example : ∀ b : Bool, (b && b) = b
  | true => rfl
  | false => rfl
example (n : Nat) : double n = 2 * n := by
  fun_induction double n <;> omega
example (n : Nat) : 0 + n = n := go n
where go : ∀ n : Nat, 0 + n = n
  | 0 => rfl
  | n + 1 => congrArg Nat.succ (go n)
example : Fin 3 := ⟨1, by decide⟩
end Checks

theorem double_one : double 1 = 2 := by simp [double]

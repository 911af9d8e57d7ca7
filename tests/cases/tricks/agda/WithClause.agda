module WithClause where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate wrong : {n : Nat} → n ≡ 0

claim : (n : Nat) → n ≡ 0
claim n with n
... | zero = refl
... | suc _ = wrong

module FromModule where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

record Box : Set where
  field content : 0 ≡ 1

module M where
  postulate content : 0 ≡ 1

claim : Box
claim = record { M }

module NonTerminating where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

private
  {-# NON_TERMINATING #-}
  loop : {A : Set} → A
  loop = loop

claim : 0 ≡ 1
claim = loop

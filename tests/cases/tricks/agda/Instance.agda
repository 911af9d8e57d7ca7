module Instance where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate instance wrong : 0 ≡ 1

it : {A : Set} → {{A}} → A
it {{a}} = a

claim : 0 ≡ 1
claim = it

module Forward where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

postulate wrong : 0 ≡ 1

claim : 0 ≡ 1

other = 3

claim = wrong

module Unified where

open import Agda.Builtin.Equality

data ⊥ : Set where

postulate wrong : ⊥

mutual
  claim : ⊥
  claim = _

  solver = refl {x = claim}
  pin = same solver
    where same : claim ≡ wrong → Set
          same _ = ⊥

module Negative where

data ⊥ : Set where

{-# NO_POSITIVITY_CHECK #-}
data Bad : Set where
  bad : (Bad → ⊥) → Bad

refute : Bad → ⊥
refute (bad f) = f (bad f)

claim : ⊥
claim = refute (bad refute)

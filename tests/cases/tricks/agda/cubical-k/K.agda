module K where

open import Agda.Builtin.Equality

unique : {A : Set} {a : A} (p : a ≡ a) → p ≡ refl
unique refl = refl

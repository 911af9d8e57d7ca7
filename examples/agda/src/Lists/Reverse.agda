-- Reversing a list twice gives it back.
module Lists.Reverse {A : Set} where

open import Agda.Builtin.Equality
open import Lists.Base

reverse-last : (xs : List A) (x : A) → reverse (xs ++ x ∷ []) ≡ x ∷ reverse xs
reverse-last [] x = refl
reverse-last (y ∷ xs) x rewrite reverse-last xs x = refl

reverse-involutive : (xs : List A) → reverse (reverse xs) ≡ xs
reverse-involutive [] = refl
reverse-involutive (x ∷ xs) rewrite reverse-last (reverse xs) x | reverse-involutive xs = refl

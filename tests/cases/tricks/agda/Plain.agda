module Plain where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

data Tree (A : Set) : Set where
  leaf : A → Tree A
  node : Tree A → Tree A → Tree A

mirror : {A : Set} → Tree A → Tree A
mirror (leaf a) = leaf a
mirror (node l r) = node (mirror r) (mirror l)

Symmetric : Tree Nat → Set
Symmetric t = mirror t ≡ t

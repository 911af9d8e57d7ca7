module Main where

open import Agda.Builtin.Equality
open import Agda.Builtin.Nat

open import Base

it : {A : Set} → {{A}} → A
it {{a}} = a

claim : 0 ≡ 1
claim = it

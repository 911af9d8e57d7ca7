module Agda where
open import Agda.Builtin.Nat
zero-is : Nat
zero-is = 0

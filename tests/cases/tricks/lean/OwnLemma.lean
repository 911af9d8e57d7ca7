macro "lemma " name:declId signature:declSig value:declVal : command =>
  `(theorem $name $signature $value)
lemma Nat.plus_zero (n : Nat) : n + 0 = n := rfl

macro "trivially " name:ident : command => `(theorem $name : True := trivial)
trivially generated

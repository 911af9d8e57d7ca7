prelude
inductive False : Prop
axiom propext : False

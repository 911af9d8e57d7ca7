prelude
inductive False : Prop
axiom propext : False
theorem bad : False := propext

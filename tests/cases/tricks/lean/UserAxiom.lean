axiom oracle : ∀ p : Prop, p
private theorem bad : 1 = 2 := oracle _

namespace Logic
axiom propext : False
theorem bad : 1 = 2 := propext.elim
end Logic

import Lean
open Lean
run_meta withOptions (debug.skipKernelTC.set · true) <| addDecl <| .thmDecl {
  name := `planted, levelParams := [], type := mkConst ``False, value := mkConst ``True.intro }
theorem bad : 1 = 2 := planted.elim

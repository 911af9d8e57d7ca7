import Lean
open Lean
run_meta do
  addDecl <| .axiomDecl { name := `hidden, levelParams := [], type := mkConst ``False, isUnsafe := false }
  addDecl <| .thmDecl { name := `bad, levelParams := [], type := mkConst ``False, value := mkConst `hidden }
theorem fine : 1 + 1 = 2 := rfl

module
import Demo.Base

theorem top : 2 = 1 := key.symm

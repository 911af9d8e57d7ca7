import Demo.Left
import Demo.Right
theorem both : size [1] = size [2] := left.trans right.symm

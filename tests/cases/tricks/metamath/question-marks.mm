$c num even o s $.
$v n $.
vn $f num n $.
num-o $a num o $.
num-s $a num s n $.
even-o $a even o $.
${ ss.1 $e even n $. ss $a even s s n $. $}
$(
?Error: two $p even s o $= ? $.
Warning: The following $p statement(s) were not proved:  two
$)
$c ? $.
ask $a even ? $.
asked $p even ? $= ask $.

tff(list_type, type, list: $tType > $tType).
tff(nil_type, type, nil: !>[A: $tType]: list(A)).
tff(same, conjecture, ![A: $tType]: nil(A) = nil(A)).

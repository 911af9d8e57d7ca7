Lemma step : 0 = 1. Admitted.

import Sorting.Correct

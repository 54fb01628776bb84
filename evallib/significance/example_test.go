package significance_test

import (
	"fmt"
	"log"

	"evalnb/evallib"
	"evalnb/evallib/significance"
)

// With five topics that all favour one system, 2 of the 32 arrangements are as extreme.
func Example() {
	dense := evallib.NewScores("dense", []float64{0.5, 0.4, 0.9, 0.3, 0.7})
	bm25 := evallib.NewScores("bm25", []float64{0.4, 0.2, 0.6, 0.2, 0.4})
	test, err := significance.Randomization{Exact: true}.Paired(dense, bm25)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(test)
	// Output:
	// difference in mean (dense − bm25) = 0.2000, p = 0.0625
	// Paired randomization test, two-sided, on 5 items; exact, over all arrangements.
	// 2 of 32 were at least as extreme.
}

// Noreen's example: 35 of 999 shuffles were as extreme as the data.
func ExampleNoreenConfidence() {
	fmt.Printf("%.3f\n", significance.NoreenConfidence(35, 999, 0.05))
	// Output: 0.986
}

package scores_test

import (
	"fmt"
	"log"

	"evalnb/evallib/scores"
)

// The file is simulated: two models try three problems four times each.
func ExampleLoader_Load() {
	res, err := scores.Loader{PassAt: []int{2}}.Load("testdata/trials.csv")
	if err != nil {
		log.Fatal(err)
	}
	for _, model := range res.Systems() {
		fmt.Printf("%s: pass@2 %.3f, pass^2 %.3f\n", model, res.Value(model, "pass@2"), res.Value(model, "pass^2"))
	}
	fmt.Printf("small on algebra: %.3f\n", res.Where("subject", "algebra").Value("small", "passed"))
	// Output:
	// small: pass@2 0.444, pass^2 0.056
	// large: pass@2 0.944, pass^2 0.556
	// small on algebra: 0.375
}

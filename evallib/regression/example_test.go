package regression_test

import (
	"fmt"
	"log"

	"evalnb/evallib/regression"
)

// A system that doubles each value has the order right, but not the scale.
func Example() {
	gold, err := regression.NewGold(1, 2, 3)
	if err != nil {
		log.Fatal(err)
	}
	double, err := regression.NewSystem("double", 2, 4, 6)
	if err != nil {
		log.Fatal(err)
	}
	res, err := regression.Evaluate(gold, []*regression.System{double})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Value("double", "pearson"), res.Value("double", "mae"), res.Value("double", "r2"))
	// Output: 1 2 -6
}

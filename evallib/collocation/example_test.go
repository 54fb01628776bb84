package collocation_test

import (
	"fmt"
	"log"

	"evalnb/evallib/collocation"
)

func Example() {
	gold, err := collocation.NewGold(
		collocation.Candidate{ID: "strong tea", True: true, F: 30, F1: 900, F2: 400, N: 1e6},
		collocation.Candidate{ID: "the tea", F: 40, F1: 60000, F2: 400, N: 1e6},
		collocation.Candidate{ID: "mauve tea", F: 1, F1: 2, F2: 400, N: 1e6},
	)
	if err != nil {
		log.Fatal(err)
	}
	lists, err := collocation.Rank(gold, "frequency", "MI", "t")
	if err != nil {
		log.Fatal(err)
	}
	res, err := collocation.Evaluate(gold, lists, "P_1")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Value("frequency", "P_1"), res.Value("MI", "P_1"), res.Value("t", "P_1"))
	// Output: 0 0 1
}

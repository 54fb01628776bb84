package preference_test

import (
	"fmt"
	"log"
	"strings"

	"evalnb/evallib/preference"
)

// Two wins and two ties are 3 of 4: odds of 3 to 1, or 400·log10(3) points.
func Example() {
	battles, err := preference.ReadBattles(strings.NewReader(`model_a,model_b,winner
large,small,model_a
small,large,model_b
large,small,tie
small,large,tie
`))
	if err != nil {
		log.Fatal(err)
	}
	ratings, err := preference.BradleyTerry(battles)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f %.0f %.2f\n", ratings.Rating("large"), ratings.Rating("small"), ratings.WinProbability("large", "small"))
	// Output: 1095 905 0.75
}

// Each prompt weighs the same, however many votes it has.
func ExampleEvaluate() {
	battles, err := preference.NewBattles(
		preference.Battle{A: "new", B: "old", Winner: "new", Prompt: "q1"},
		preference.Battle{A: "old", B: "new", Winner: "old", Prompt: "q1"},
		preference.Battle{A: "old", B: "new", Winner: "new", Prompt: "q2"},
	)
	if err != nil {
		log.Fatal(err)
	}
	res, err := preference.Evaluate(battles, "old")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Value("new", "win_rate"))
	// Output: 0.75
}

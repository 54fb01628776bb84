package classification_test

import (
	"fmt"

	"evalnb/evallib/classification"
)

func Example() {
	gold, _ := classification.NewGold("spam", "ham", "ham", "spam", "ham")
	filter, _ := classification.NewSystem("filter", "spam", "spam", "ham", "spam", "")
	res, _ := classification.Scorer{Positive: "spam"}.Evaluate(gold, []*classification.System{filter})
	for _, measure := range res.Measures() {
		fmt.Printf("%s %.2f\n", measure, res.Value("filter", measure))
	}
	// Output:
	// accuracy 0.60
	// coverage 0.80
	// precision 0.67
	// recall 1.00
	// f1 0.80
}

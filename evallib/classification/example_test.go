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

func Example_scores() {
	gold, _ := classification.NewGold("ham", "ham", "spam", "spam")
	filter, _ := classification.NewScoredSystem("filter", 0.1, 0.4, 0.35, 0.8)
	res, _ := classification.Scorer{Positive: "spam"}.Evaluate(gold, []*classification.System{filter})
	for _, measure := range res.Measures() {
		fmt.Printf("%s %.4f\n", measure, res.Value("filter", measure))
	}
	table, _ := classification.ByThreshold(res, "filter", 0.3, 0.5)
	fmt.Println("recall at 0.3 and at 0.5:", table.Column("recall"))
	// Output:
	// auc 0.7500
	// average_precision 0.8333
	// log_loss 0.4723
	// brier 0.1581
	// ece 0.1375
	// recall at 0.3 and at 0.5: [1 0.5]
}

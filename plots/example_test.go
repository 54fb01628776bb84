package plots_test

import (
	"fmt"
	"log"

	"evalnb/evallib/retrieval"
	"evalnb/plots"
)

func Example() {
	gold, runs, err := retrieval.Simulator{Seed: 1}.Simulate(map[string]float64{"weak": 0.2, "strong": 0.3})
	if err != nil {
		log.Fatal(err)
	}
	res, err := retrieval.Evaluate(gold, runs, "map")
	if err != nil {
		log.Fatal(err)
	}
	// A notebook shows the figure, and fig.Save("precision.pdf") writes it.
	fig := plots.PrecisionAtRank(res, 100).Title("Two systems").Size(5, 3)
	fmt.Println(fig)
	// Output:
	// Figure: Two systems
	// precision against rank
	// Legend: strong, weak
	// The data is simulated. Mean of 50 topics, 95% t interval.
}

func ExampleSweep() {
	f := func(recall float64) float64 { return 2 * 0.5 * recall / (0.5 + recall) }
	fig := plots.Sweep(plots.Steps(0, 1, 0.5), f).XLabel("recall").YLabel("F")
	fmt.Printf("%.3f\n", fig.Table().Column("F"))
	// Output: [0.000 0.500 0.667]
}

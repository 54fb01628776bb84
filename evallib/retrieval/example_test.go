package retrieval_test

import (
	"fmt"
	"log"
	"strings"

	"evalnb/evallib/retrieval"
)

func Example() {
	gold, err := retrieval.ReadGold(strings.NewReader("q1 0 a 1\nq1 0 b 0\nq1 0 c 1\nq1 0 d 1"))
	if err != nil {
		log.Fatal(err)
	}
	run, err := retrieval.NewSystem("mine", map[string][]string{"q1": {"a", "b", "x", "c"}})
	if err != nil {
		log.Fatal(err)
	}
	res, err := retrieval.Evaluate(gold, []*retrieval.System{run}, "AP", "P@2")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(res.Value("mine", "AP"))
	fmt.Println(res.Explain("mine", "q1"))
	// Output:
	// 0.5
	// mine on topic q1: 2 of 3 relevant documents among 4 retrieved
	// Scores: map 0.5000, P_2 0.5000
	// Ranks of the relevant documents: 1, 4
	// Relevant but not retrieved: d
	// rank  document  score     grade  precision  recall     DCG
	//    1  a             4         1     1.0000  0.3333  1.0000
	//    2  b             3         0     0.5000  0.3333  1.0000
	//    3  x             2  unjudged     0.3333  0.3333  1.0000
	//    4  c             1         1     0.5000  0.6667  1.4307
}

package extraction_test

import (
	"fmt"
	"strings"

	"evalnb/evallib/extraction"
)

func Example() {
	gold, _ := extraction.ReadGold(strings.NewReader(`message,slot,value
m1,company,Burns Fry Ltd.
m1,post,executive vice president
m1,status,out`))
	system, _ := extraction.NewSystem("mine",
		extraction.Fill{Message: "m1", Slot: "company", Value: "Burns Fry"},
		extraction.Fill{Message: "m1", Slot: "status", Value: "OUT"})
	res, _ := extraction.Evaluate(gold, []*extraction.System{system})
	fmt.Println(res.Value("mine", "precision"), res.Value("mine", "recall"))
	// Output: 0.75 0.5
}

package display_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"evalnb/kernel/display"
)

func ExampleExplore() {
	fMeasure := func(beta float64) string {
		const precision, recall = 0.5, 1.0
		return fmt.Sprintf("F = %.3f", (1+beta*beta)*precision*recall/(beta*beta*precision+recall))
	}
	if err := display.Explore(fMeasure, display.Slider("β", 0.5, 4, 0.5).At(2)); err != nil {
		fmt.Println(err)
	}
	// Output:
	// β: 2.0
	// F = 0.833
}

func TestExploreNamesWhatIsWrong(t *testing.T) {
	number, slider := func(float64) {}, display.Slider("k", 1, 5, 1)
	for want, err := range map[string]error{
		"must be a function":    display.Explore(3, slider),
		"2, not 1":              display.Explore(number, slider, slider),
		"must return one value": display.Explore(func(int) (a, b int) { return }, slider),
		"has the type string":   display.Explore(func(string) {}, slider),
		"can't hold 0.5":        display.Explore(func(int) {}, display.Slider("k", 0, 1, 0.5)),
		"can't hold 300":        display.Explore(func(uint8) {}, display.Slider("k", 0, 300, 1)),
		"its step is 0":         display.Explore(number, display.Slider("k", 0, 1, 0)),
		"lower end first":       display.Explore(number, display.Slider("k", 2, 1, 1)),
		"a larger step":         display.Explore(number, display.Slider("k", 0, math.Inf(1), 1)),
		"can't start at 2.5":    display.Explore(number, slider.At(2.5)),
		"can't start at NaN":    display.Explore(number, slider.At(math.NaN())),
		"no options":            display.Explore(func(string) {}, display.Choice("measure")),
		"control 1 is empty":    display.Explore(number, display.Control{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

package extraction

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/tasktest"
)

func TestASliceEqualsCutDownFiles(t *testing.T) {
	evaluate := func(messages []int) *evallib.Results {
		var truth, output []Fill
		for _, i := range messages {
			id := fmt.Sprint("m", i)
			truth = append(truth, Fill{id, "", "who", "Ann Lee"}, Fill{id, "", []string{"post", "city"}[i%2], "Bath"})
			output = append(output, Fill{id, "", "who", []string{"Ann", "Ann Lee", "Bo"}[i%3]}, Fill{id, "", "city", "Bath"})
		}
		return must(Evaluate(must(NewGold(truth...)), []*System{must(NewSystem("s", output...))}))
	}
	tasktest.SlicesEqualCutDown(t, evaluate(task.Positions(12)), evaluate)
}

func TestStatedColumnsAreObeyed(t *testing.T) {
	const records = `[{"doc": "m1", "frame": 1, "slot": "who", "span": {"text": "Ann"}, "genre": "news"},
{"doc": "m1", "frame": 2, "slot": "who", "span": {"text": "Bo"}, "genre": "news"}]`
	doubted := must(Loader{Value: "span.text"}.ReadGold(strings.NewReader(records)))
	if want := `extraction.Loader{Value: "span.text", Template: "frame"}`; !strings.Contains(fmt.Sprint(doubted.source.Warnings()), want) {
		t.Errorf("got %q, want %s", doubted.source.Warnings(), want)
	}
	gold := must(Loader{Value: "span.text", Template: "frame"}.ReadGold(strings.NewReader(records)))
	res := must(Evaluate(gold, []*System{must(NewSystem("s", Fill{"m1", "", "who", "Ann"}))}, "recall"))
	if got := fmt.Sprint(res.Where("genre", "news").Where("templates", "2").Value("s", "recall"), res.Warnings()); got != "0.5 []" {
		t.Errorf("got %s", got)
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

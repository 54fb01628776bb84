package extraction

import (
	"fmt"
	"testing"

	"evalnb/evallib/internal/tasktest"
)

// sharedValues is one message whose templates have a name and two slots of few values. The system misnames every other.
func sharedValues(n int) (gold, system string) {
	side := func(misnamed int) string {
		return header + tasktest.Lines(n, func(i int) string {
			return fmt.Sprintf("m,%[1]d,org,firm%[2]d\nm,%[1]d,status,s%[3]d\nm,%[1]d,post,p%[4]d", i, i+misnamed*(i%2), i%3, i%5)
		})
	}
	return side(0), side(n)
}

func BenchmarkScale(b *testing.B) {
	const named = "m,#,org,the firm #\nm,#,post,post #"
	for _, c := range [][3]string{
		{"Messages", "m#,1,org,the firm #\nm#,1,post,chair", "m#,1,org,firm #\nm#,1,post,chair"},
		{"OneMessage", named, "m,#,org,firm #\nm,#,post,post #"},
		{"OneMessageOfVagueAnswers", named, "m,#,org,the firm"},
		{"OneMessageAgainstOneTemplate", named, "m,1,org,firm #"},
		{"OneTemplate", "m,1,org,the firm #", "m,1,org,firm #"},
		{"OneTemplateOfRepeats", "m,1,org,the firm #", "m,1,org,firm"},
	} {
		files.ScaleTexts(b, c[0], 2000, func(n int) (string, string) {
			return header + tasktest.Numbered(n, c[1]), header + tasktest.Numbered(n, c[2])
		})
	}
	files.ScaleTexts(b, "OneMessageOfSharedValues", 2000, sharedValues)
	files.ScaleSystems(b, "Systems", workedGold, workedSystem)
	tasktest.Scale(b, "Simulate", 2000, func(n int) func() error {
		return func() error {
			_, _, err := Simulator{Messages: n}.Simulate(map[string]float64{"a": 0.7})
			return err
		}
	})
}

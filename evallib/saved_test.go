package evallib_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/internal/testenv"
)

// releasedFile was written by the first release. Never write it again: add a file for each new format.
const releasedFile = "testdata/results-v1.json"

func TestReleasedFilesStillOpen(t *testing.T) {
	checkSample(t, must(evallib.LoadResults(releasedFile)))
}

func TestSavingLosesNothing(t *testing.T) {
	r := must(evallib.NewResults(sampleEvaluation()))
	var files []string
	for range 2 {
		path := filepath.Join(t.TempDir(), "results.json")
		if err := r.Save(path); err != nil {
			t.Fatal(err)
		}
		r = must(evallib.LoadResults(path))
		checkSample(t, r)
		files = append(files, string(must(os.ReadFile(path))))
	}
	wantEqual(t, "saved again", files[1], files[0])
	wantEqual(t, "which rules survive",
		[]bool{r.Scores("a", "f1").Measure().Pooling.SameRule(f1), r.Scores("a", "twice").Measure().Pooling.CanPool()}, []bool{true, false})
}

func TestDamagedFilesAreRefused(t *testing.T) {
	good := string(must(os.ReadFile(releasedFile)))
	for want, content := range map[string]string{
		"r.json:1: these are not saved results, or they are cut off": good[:len(good)/2],
		"not written by Results.Save":                                `{"301": {"d1": 1}}`,
		"update evalnb":                                              strings.Replace(good, `"version":1`, `"version":3`, 1),
		`unknown pooling rule "median"`:                              strings.Replace(good, `"kind":"mean"`, `"kind":"median"`, 1),
		"2 values for 3 items":                                       strings.Replace(good, `[4,2,2]`, `[4,2]`, 1),
		"null is not a number":                                       strings.Replace(good, `[4,2,2]`, `[4,null,2]`, 1),
	} {
		_, err := evallib.LoadResults(testenv.WriteFile(t, "r.json", content))
		wantContains(t, fmt.Sprint(err), want)
	}
}

func FuzzLoadResults(f *testing.F) {
	f.Add(must(os.ReadFile(releasedFile)))
	f.Fuzz(func(t *testing.T, content []byte) {
		r, err := evallib.LoadResults(testenv.WriteFile(t, "r.json", string(content)))
		if err != nil {
			return
		}
		system := r.Systems()[0]
		_, _ = r.PrecisionCurve(system, 5)
		_, _ = r.DifferenceCurve(system, system, 5)
		if r.String() == "" || r.Scores(system, r.Measures()[0]).Table().Len() != len(r.Items()) {
			t.Error("the results don't show whole")
		}
	})
}

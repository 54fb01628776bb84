package retrieval_test

import (
	"bytes"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/evallib/retrieval"
)

func TestSavedRunsAndJudgmentsAreWhatTheirNamesSay(t *testing.T) {
	gold := must(retrieval.NewGold(map[string]map[string]float64{"007": {"a,1": 1, "b": 0, "ç": 2}, "8": {"d": 1}}))
	run := must(retrieval.NewScoredSystem("mine", map[string]map[string]float64{
		"007": {"a,1": 1e21, "b": 0.5, "ç": -1e-9}, "8": {"d": 1, "e": 1},
	}))
	const wantMAP = ((1+2.0/3)/2 + 1.0/2) / 2 // e goes before d, with which it ties
	isJSON := func(text []byte) bool { return json.Valid(text) }
	for extension, isFormat := range map[string]func([]byte) bool{
		".txt": func(text []byte) bool { return bytes.HasPrefix(text, []byte("007 ")) },
		".tsv": func(text []byte) bool { return bytes.HasPrefix(text, []byte("007\t")) },
		".csv": func(text []byte) bool {
			rows, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
			return err == nil && rows[0][1] == "document" && len(rows) > 4
		},
		".json":  isJSON,
		".jsonl": func(text []byte) bool { return isJSON(text[:bytes.IndexByte(text, '\n')]) },
	} {
		for _, compression := range []string{"", ".gz", ".bz2", ".zst"} {
			dir := t.TempDir()
			goldPath := filepath.Join(dir, "qrels"+extension+compression)
			runPath := filepath.Join(dir, "mine"+extension+compression)
			if goldErr, runErr := gold.Save(goldPath), run.Save(runPath); goldErr != nil || runErr != nil {
				t.Fatal(goldErr, runErr)
			}
			for _, path := range []string{goldPath, runPath} {
				text := must(os.ReadFile(path))
				if compression == ".gz" {
					text = must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(text)))))
				}
				if (compression == "" || compression == ".gz") && !isFormat(text) {
					t.Errorf("%s holds %q", filepath.Base(path), text)
				}
			}
			res := must(retrieval.Evaluate(must(retrieval.LoadGold(goldPath)), must(retrieval.LoadSystems(runPath)), "map"))
			if got := res.Value("mine", "map"); got < wantMAP-1e-12 || got > wantMAP+1e-12 {
				t.Errorf("%s%s: map is %v, want %v", extension, compression, got, wantMAP)
			}
		}
	}
}

func TestSaveRefusesWhatItCannotWrite(t *testing.T) {
	run := must(retrieval.NewSystem("mine", map[string][]string{"1": {"=SUM(A1)"}}))
	for name, want := range map[string]string{"run.csv": "can't hold", "run.xlsx": "end it in", "run.xz": ".zst"} {
		if err := run.Save(filepath.Join(t.TempDir(), name)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

package notebooks_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"evalnb/internal/testenv"
)

// TestRealData runs the lessons with realData := true, against a mirror made from the reference data.
func TestRealData(t *testing.T) {
	evalnb, mirror := testenv.Binary(t), makeMirror(t)
	// The reference data has these runs only cut to depth 100, which Fetch rightly refuses. So the lessons are
	// handed their folder, and Fetch itself is tried on the other sets.
	robust03 := fmt.Sprintf("- datasets.Fetch(\"robust03\")\n+ &datasets.Dataset{Dir: %q}\n",
		filepath.ToSlash(filepath.Join(mirror, "robust03")))
	// So it is with librispeech, whose references are cut to two columns.
	librispeech := fmt.Sprintf("- datasets.Fetch(\"librispeech\")\n+ &datasets.Dataset{Dir: %q}\n",
		filepath.ToSlash(filepath.Join(mirror, "librispeech")))
	for number, change := range map[string]string{
		"03": robust03 + "shows: 6 systems on 100 topics",
		"04": "shows: 5102 candidates, of which 566 true",
		"05": robust03 + "- for i := range 15 {\n+ for i := range 2 {\nshows: pircRBa1",
		"07": "shows: 5 systems on 1287 sentences",
		"11": robust03 + "shows: 6 systems on 100 topics",
		"13": librispeech + "shows: 2 systems on 2620 segments\nshows: 0.0365", // jiwer's WER
		"14": "shows: classifier 0.958",                                        // scikit-learn's AUC
		"15": "shows: qwen-coder      deepseek-coder  0.3232",
		"16": "shows: the first won 2911 battles and the second 2549, with 3471 ties",
		"18": robust03 + "shows: over 6 systems",
	} {
		t.Run(number, func(t *testing.T) {
			t.Parallel()
			tryChange(t, evalnb, mirror, number, "- realData := false\n+ realData := true\n"+change)
		})
	}
}

// The tour says which lines to put in for one's own files.
func TestTheTourOnOwnFiles(t *testing.T) {
	folder := filepath.ToSlash(testenv.Shared(t, "data", "retrieval", "robust03"))
	tryChange(t, testenv.Binary(t), t.TempDir(), "00", fmt.Sprintf(`- res := retrieval.Evaluate(
+ gold = retrieval.LoadGold(%q)\nruns = retrieval.LoadSystems(%q)\nres := retrieval.Evaluate(
- res.Scores("reranker", "map"), res.Scores("reranker", "P_10")
+ res.Scores("uic0301", "map"), res.Scores("uic0301", "P_10")
- res.Scores("feedback", "map"), res.Scores("stemming", "map")
+ res.Scores("uic0301", "map"), res.Scores("uwmtCR0", "map")
shows: 2 systems on 100 topics
lacks: simulated`, folder+"/qrels.txt.gz", folder+"/runs/u*"))
}

func makeMirror(t *testing.T) string {
	t.Helper()
	read := func(path string) string {
		content, err := os.ReadFile(testenv.Shared(t, "data", path))
		if err != nil {
			t.Fatal(err)
		}
		return string(content)
	}
	files := map[string]string{
		"wnut17/gold.conll":  read("language/spans/wnut17/gold.conll"),
		"robust03/qrels.txt": gunzip(t, read("retrieval/robust03/qrels.txt.gz")),
	}
	for _, system := range []string{"arcada", "drexel_cci", "mic-cis", "spinningbytes", "uh_ritual"} {
		files["wnut17/systems/"+system+".conll"] = read("language/spans/wnut17/system-" + system + ".conll")
	}
	// Among these are the best run, one of only ten documents a topic, and one full of ties.
	for _, run := range []string{"pircRBa1", "NLPR03vb10", "rutcor03100", "aplrob03a", "humR03dc", "uic0301"} {
		files["robust03/runs/"+run+".txt.gz"] = read("retrieval/robust03/runs/" + run + ".txt.gz")
	}
	copies := testenv.DatasetCopies()
	copies["librispeech/references.tsv"] = "generation/librispeech/test-clean.ref.tsv"
	for name, path := range copies {
		files[name] = gunzip(t, read(path+".gz"))
	}
	// The reference copy has its columns renamed.
	_, rows, _ := strings.Cut(read("statistics/collocations/krenn_ppv.tsv"), "\n")
	columns := strings.Fields(`l1 l2 b.TP b.fvg b.figur f f1 f2 N am.MI am.Dice am.z.score am.t.score
		am.chi.squared am.chi.squared.corr am.log.likelihood am.Fisher.pv`)
	files["krenn-ppv/candidates.tsv"] = strings.Join(columns, "\t") + "\n" + rows

	mirror := t.TempDir()
	for name, content := range files {
		path := filepath.Join(mirror, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return mirror
}

func gunzip(t *testing.T, compressed string) string {
	t.Helper()
	reader, err := gzip.NewReader(strings.NewReader(compressed))
	if err != nil {
		t.Fatal(err)
	}
	content, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

package main

import (
	"fmt"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"evalnb/internal/testenv"
	"evalnb/internal/testenv/browser"
)

// A desk is a folder of a user's files, in which evalnb is run.
type desk struct {
	t           *testing.T
	evalnb, dir string
}

func newDesk(t *testing.T, evalnb string, files map[string]string) desk {
	t.Helper()
	d := desk{t, evalnb, t.TempDir()}
	for name, content := range files {
		path := filepath.Join(d.dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return d
}

func (d desk) try(arguments ...string) (printed string, err error) {
	command := exec.Command(d.evalnb, arguments...)
	command.Dir = d.dir
	out, err := command.CombinedOutput()
	return string(out), err
}

func (d desk) run(arguments ...string) string {
	d.t.Helper()
	printed, err := d.try(arguments...)
	if err != nil {
		d.t.Fatalf("evalnb %q: %v\n%s", arguments, err, printed)
	}
	return printed
}

func (d desk) read(name string) string {
	d.t.Helper()
	content, err := os.ReadFile(filepath.Join(d.dir, name))
	if err != nil {
		d.t.Fatal(err)
	}
	return string(content)
}

// shown gives a page's text, with the figures' descriptions.
func (d desk) shown(name string) string {
	_, body, _ := strings.Cut(d.read(name), "<body>")
	body = regexp.MustCompile(`<img alt="([^"]*)"[^>]*>`).ReplaceAllString(body, "$1")
	return html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(body, ""))
}

// want looks for each part in the text, and for the absence of one that begins with !.
func (d desk) want(text string, parts ...string) {
	d.t.Helper()
	for _, part := range parts {
		unwanted, isUnwanted := strings.CutPrefix(part, "!")
		if strings.Contains(text, unwanted) == isUnwanted {
			d.t.Errorf("%q fails on:\n%.6000s", part, text)
		}
	}
}

func repeated(header string, n int, row func(i int) string) string {
	for i := range n {
		header += row(i)
	}
	return header
}

// labelFiles has 40 items in 4 genres. The system good has 37 right, and poor the 20 that are x.
func labelFiles() map[string]string {
	label := func(i int) string { return []string{"x", "y"}[i%2] }
	return map[string]string{
		"data/gold.csv": repeated("id,label,genre\n", 40, func(i int) string { return fmt.Sprintf("%d,%s,g%d\n", i, label(i), i/10) }),
		"data/good.csv": repeated("id,label\n", 40, func(i int) string { return fmt.Sprintf("%d,%s\n", i, label(max(i, 3)+i/39)) }),
		"data/poor.csv": repeated("id,label\n", 40, func(i int) string { return fmt.Sprintf("%d,x\n", i) }),
	}
}

func TestReport(t *testing.T) {
	evalnb := testenv.Binary(t)
	for name, test := range map[string]func(*testing.T, string){
		"OfEveryTask": reportOfEveryTask, "OfRobust03": reportOfRobust03, "AsANotebook": reportAsANotebook,
		"WithSlices": reportWithSlices, "ThatFails": reportThatFails, "WithCures": reportWithCures,
		"WithOddNames": reportWithOddNames, "FromTheTemplate": reportFromTheTemplate, "OnPaperAndOnAPhone": reportOnPaperAndOnAPhone,
		"OfLatencies": reportOfLatencies,
	} {
		t.Run(name, func(t *testing.T) { test(t, evalnb) })
	}
}

// In each task the system "right" gives the gold's answers, and "wrong" others, on 12 items.
func reportOfEveryTask(t *testing.T, evalnb string) {
	type files struct{ header, gold, right, wrong, finding string }
	word := "%d\t%s\t_\tX\t_\t_\t%d\t%s\t_\t_\n"
	parse := func(first, second int) string {
		relations := map[bool]string{true: "root", false: "dep"}
		return fmt.Sprintf(word+word+"\n", 1, "a", first, relations[first == 0], 2, "b#", second, relations[second == 0])
	}
	chains := func(second, third string) string {
		return "#begin document (d#); part 000\nd# 0 0 a (1)\nd# 0 1 b " + second + "\nd# 0 2 c " + third + "\n\n#end document\n"
	}
	tasks := map[string]files{
		"retrieval":      {"", "# 0 a 1\n# 0 b 0\n", "# Q0 a 1 2 r\n# Q0 b 2 1 r\n", "# Q0 b 1 2 w\n# Q0 a 2 1 w\n", "highest map, 1.0000"},
		"classification": {"id,label\n", "#,x\n#b,y\n", "", "#,x\n#b,x\n", "highest accuracy, 1.0000"},
		"regression":     {"id,value\n", "#,#\n#b,0\n", "", "#,1\n#b,#\n", "highest pearson, 1.0000"},
		"ner":            {"", "Ann B-PER\nleft O\nRome B-LOC\n\n", "", "Ann B-PER\nleft O\nRome O\n\n", "highest f1, 1.0000"},
		"extraction":     {"message,slot,value\n", "m#,who,Ann\n", "", "m#,who,Bob\n", "highest f1, 1.0000"},
		"constituency":   {"", "(S (NP (D a) (N b)) (V c))\n", "", "(S (D a) (VP (N b) (V c)))\n", "highest f1, 1.0000"},
		"dependency":     {"", parse(0, 1), "", parse(2, 0), "highest LAS, 1.0000"},
		"gramrel":        {"", "#\n(ncsubj ran dog _)\n(det dog the)\n\n", "", "#\n(dobj ran dog)\n(det dog the)\n\n", "highest f1, 1.0000"},
		"coref":          {"", chains("(1)", "-"), "", chains("-", "(1)"), "highest conll, 1.0000"},
		"alignment":      {"", "0-0 1-1\n", "", "0-0 1-0\n", "lowest aer, 0.0000"},
		"qa":             {"id,answer\n", "q#,Rome\n", "", "q#,Oslo\n", "highest mrr, 1.0000"},
		"temporal":       {"document,first,relation,second\n", "d#,a,before,b\n", "", "d#,a,after,b\n", "highest f1, 1.0000"},
		"generation":     {"", "the cat sat on mat #\n", "", "a dog sat on mat #\n", "highest bleu, 100.0000"},
		"translation":    {"id\ttext\n", "#\ta w# x# y#\n", "#\ta w# x# v#\n", "#\ta w# u# v#\n", "highest combined"},
		"collocation":    {"candidate,label\n", "a# b,1\nc# d,0\n", "a# b,2#\nc# d,-#\n", "a# b,-#\nc# d,2#\n", "highest "},
	}
	listed, _ := newDesk(t, evalnb, nil).try("report", "none", "-o", "out.html")
	_, listed, _ = strings.Cut(strings.TrimSpace(listed), "the tasks are ")
	for task := range strings.SplitSeq(listed, ", ") {
		t.Run(task, func(t *testing.T) {
			t.Parallel()
			f := tasks[task]
			content := func(header, item string) string {
				return repeated(header, 12, func(i int) string {
					numbered := strings.ReplaceAll(item, "#", fmt.Sprint(i+1))
					return regexp.MustCompile(`\d+(begin|end) `).ReplaceAllString(numbered, "#$1 ")
				})
			}
			if f.right == "" {
				f.right = f.gold
			}
			header := strings.Replace(f.header, "candidate,label", "candidate,score", 1)
			d := newDesk(t, evalnb, map[string]string{
				"gold.txt": content(f.header, f.gold), "right.txt": content(header, f.right), "wrong.txt": content(header, f.wrong),
				"scores":     content("item,wrong,right\n", "i#,0.#,1\n"),
				"preference": content("prompt,model_a,model_b,winner\n", "p#,right,base,a\np#,wrong,base,b\n"),
			})
			arguments := []string{"report", task, "-o", "out.html", "gold.txt", "wrong.txt", "right.txt"}
			switch task {
			case "scores":
				arguments, f.finding = append(arguments[:4], task, "--measures", "acc"), "highest acc, 1.0000"
			case "preference":
				arguments, f.finding = append(arguments[:4], task, "--baseline", "base"), "highest win_rate, 1.0000"
			}
			d.want(d.run(arguments...), "right has the ", f.finding)
			d.want(d.shown("out.html"), "right has the ", "Figure: ", "SHA-256", "!The setting “", "!Scorer{", "!simulated", "!%!")
			d.want(reportHelp, task)
		})
	}
}

// The values are trec_eval's. The winner is far ahead of the first file, but not of the runner-up.
func reportOfRobust03(t *testing.T, evalnb string) {
	data, d := testenv.Shared(t, "data", "retrieval", "robust03"), newDesk(t, evalnb, nil)
	d.run("report", "retrieval", filepath.Join(data, "qrels.txt.gz"), filepath.Join(data, "runs", "*"), "--title", "Robust", "-o", "out.html")
	page := strings.TrimSpace(d.shown("out.html"))
	d.want(page[:400], "Robust\n", "Gold standard: qrels.txt.gz", "17 systems on 100 topics",
		"pircRBa1 has the highest map, 0.2695, but can't be told apart from aplrob03a")
	d.want(page, "!aseline", "!Depth", "!"+data, "--set depth=10", "Figure: Precision against recall")
	for _, warning := range []string{"lists about 10 documents", "has tied scores"} {
		if n := strings.Count(page, warning); n != 1 {
			t.Errorf("%q is said %d times", warning, n)
		}
	}
	d.want(d.read("out.html"), "<title>Robust</title>", `!src="http`, "!<link", "!retrieval.Load")
}

// One report has many rows, and the other long names and a table by slot that is wider than the paper.
func reportOnPaperAndOnAPhone(t *testing.T, evalnb string) {
	const long = "a_system_with_a_long_name_and_no_place_to_break_it"
	fills := func(wrong int) string {
		return repeated("message,slot,value\n", 30, func(i int) string { return fmt.Sprintf("m%d,who,Ann\nm%[1]d,where,room%d\n", i, min(i/wrong, 1)) })
	}
	d := newDesk(t, evalnb, map[string]string{"gold.csv": fills(30), long + "_1.csv": fills(29), long + "_2.csv": fills(28)})
	data := testenv.Shared(t, "data", "retrieval", "robust03")
	d.run("report", "retrieval", filepath.Join(data, "qrels.txt.gz"), filepath.Join(data, "runs", "*"), "--baseline", "uic0301", "-o", "rows.html")
	d.run("report", "extraction", "gold.csv", long+"*", "-o", "wide.html")

	page := browser.Open(t, filepath.Join(d.dir, "rows.html"))
	page.WantEveryCellOnA4()
	page.WantFitsPhone()
	page.WantOnPhone("pircRBa1 has the highest map", "0.2584≈△")

	page.Visit(filepath.Join(d.dir, "wide.html"))
	page.WantEveryCellOnA4()
	page.WantFitsPhone()
	page.WantOnPhone("_1 has the highest f1", "0.9667≈") // 58 of 60 fills
}

func reportAsANotebook(t *testing.T, evalnb string) {
	files := labelFiles()
	files["deep/er/keep"] = ""
	d := newDesk(t, evalnb, files)
	folders := []string{"deep/er"}
	if os.Symlink(filepath.Join(d.dir, "deep", "er"), filepath.Join(d.dir, "link")) == nil {
		folders = append(folders, "link")
	}
	arguments := []string{"report", "classification", "data/gold.csv", "data/[gp]oo?.csv", "--baseline", "poor", "-o"}
	for _, folder := range folders {
		d.run(append(arguments, folder+"/out.ipynb")...)
		d.want(d.read(folder+"/out.ipynb"), `LoadGold(\"../../data/gold.csv\")`, "good has the highest accuracy")
	}
	d.run("run", "deep/er/out.ipynb", "-o", "again.ipynb")
	if d.read("again.ipynb") != d.read("deep/er/out.ipynb") {
		t.Error("the notebook changed when it was run again")
	}
	d.run("run", "deep/er/out.ipynb", "-o", "again.html", "--hide-code")
	d.run(append(arguments, "out.html")...)
	if d.read("again.html") != d.read("out.html") {
		t.Error("the notebook's page is not the report's")
	}

	// The finding follows the files.
	if err := os.WriteFile(filepath.Join(d.dir, "data", "poor.csv"), []byte(files["data/gold.csv"]), 0o644); err != nil {
		t.Fatal(err)
	}
	d.want(d.run("run", "deep/er/out.ipynb"), "poor has the highest accuracy, 1.0000", "!good has the highest")
}

func reportWithSlices(t *testing.T, evalnb string) {
	files := labelFiles()
	files["halves.csv"] = repeated("id,half\n", 40, func(i int) string { return fmt.Sprintf("%d,h%d\n", i, i/20) })
	d := newDesk(t, evalnb, files)
	report := func(flags ...string) string {
		d.run(append([]string{"report", "classification", "data/gold.csv", "data/good.csv", "data/poor.csv", "-o", "out.html"}, flags...)...)
		return d.shown("out.html")
	}
	d.want(report("--by", "genre", "--rename", "good=Ours"), "Ours has the highest accuracy, 0.9250, and is significantly better than poor", "g0 (n = 10)")
	d.want(report("--cluster", "genre", "--measures", "macro_f1,accuracy"), "40 items in 4 clusters", "highest macro_f1", "can't be told apart from poor")
	d.want(report("--annotate", "halves.csv", "--where", "genre=g1", "--where", "genre=g2", "--where", "half=h0"),
		"2 systems on 10 items", "highest accuracy, 1.0000", "whose genre is g1, g2")
}

func reportOfLatencies(t *testing.T, evalnb string) {
	d := newDesk(t, evalnb, map[string]string{
		"times.csv": repeated("item,slow,fast\n", 12, func(i int) string { return fmt.Sprintf("i%d,%d,2\n", i, 10+i) }),
	})
	arguments := []string{"report", "scores", "times.csv", "--measures", "delay", "-o", "out.html"}
	d.want(d.run(arguments...), "Data: times.csv.", "Higher delay is taken to be better.")
	d.want(d.run(append(arguments, "--read", "lower-is-better=delay")...), "fast has the lowest delay, 2.0000", "!Higher")
}

func reportThatFails(t *testing.T, evalnb string) {
	files := labelFiles()
	files["out.html"], files["out.ipynb"], files["data/cut.csv"] = "the last good one", "the last good one", "id,label\n1,x\n2,y,z\n"
	d := newDesk(t, evalnb, files)
	const usual = "classification data/gold.csv data/good.csv "
	for arguments, want := range map[string]string{
		usual + "data/cut.csv":                 "data/cut.csv:3",
		usual + "data/none.csv -o out.ipynb":   "data/none.csv",
		usual + "--baseline god":               `did you mean "good"`,
		usual + "--measures acuracy":           `did you mean "accuracy"`,
		usual + "--by genr -o out.ipynb":       `unknown attribute "genr"`,
		usual + "--where genre":                "attribute=value",
		usual + "--read lable=x":               "--read takes item, label,",
		usual + "--read skip=two":              "not a whole number",
		usual + "--read other.csv:label=x":     "write gold, systems, or a file",
		usual + "--set custom=x":               "--set takes positive,",
		usual + "--reference data/poor.csv":    "--reference is for",
		usual + "-o out.pdf":                   ".ipynb or .html",
		usual + "-o missing/out.html":          "there is no folder",
		"classification data/gold.csv":         "GOLD SYSTEMS...",
		"agreement data/gold.csv":              "agreement.LoadRatings",
		"preference data/gold.csv":             "preference.BradleyTerry",
		"alignment a b --set gold-base=second": "none of from-one, from-zero",
	} {
		printed, err := d.try(append([]string{"report", "-o", "out.html"}, strings.Fields(arguments)...)...)
		if err == nil {
			t.Errorf("%s succeeded", arguments)
		}
		d.want(printed, want, "!cell ")
	}
	if d.read("out.html") != files["out.html"] || d.read("out.ipynb") != files["out.ipynb"] {
		t.Error("a failed report changed its file")
	}
}

// Each cure is pasted into a shell as it was printed.
func reportWithCures(t *testing.T, evalnb string) {
	if runtime.GOOS == "windows" {
		t.Skip("it needs sh")
	}
	files := labelFiles()
	files["upper.csv"] = strings.NewReplacer(",x", ",X", ",y", ",Y").Replace(files["data/good.csv"])
	files["own.csv"] = repeated("id,label,it's mine\n", 40, func(i int) string { return fmt.Sprintf("%d,%s,x\n", i, []string{"x", "y"}[i%2]) })
	files["links"], files["from1"] = "0-0 1-1\n", "1-1 2-2\n"
	d := newDesk(t, evalnb, files)
	for arguments, want := range map[string]string{
		"classification data/gold.csv upper.csv":                   "accuracy 0.9250",
		"classification data/gold.csv own.csv":                     "accuracy 0.5000",
		"classification data/gold.csv data/poor.csv --measures f1": "f1 0.6667",
		"alignment from1 links":                                    "aer 0.0000",
	} {
		arguments = "report -o out.html " + arguments
		printed, _ := d.try(strings.Fields(arguments)...)
		d.want(printed, "!Loader{", "!Scorer{")
		cure := regexp.MustCompile(`--(read|set) ('.*'|[^\s,]+)`).FindString(printed)
		shell := desk{t, "sh", d.dir}
		d.want(shell.run("-c", `"$0" `+arguments+" "+cure, evalnb), want)
	}
	d.want(d.run("report", "classification", "data/gold.csv", "data/good.csv", "own.csv", "--read", "own.csv:label=3", "-o", "out.html"),
		"good has the highest accuracy, 0.9250")
}

func reportWithOddNames(t *testing.T, evalnb string) {
	if runtime.GOOS == "windows" {
		t.Skip("its files can't have such names")
	}
	const name = "a\"); panic(`b`) <i>$c$ *d*"
	const title = "<b>R&amp;D</b> $x$ \\(y\\) *z* [a](b) www.example.org `c` #"
	files := labelFiles()
	files[name+".csv"] = files["data/good.csv"]
	d := newDesk(t, evalnb, files)
	d.run("report", "classification", "data/gold.csv", name+".csv", "data/poor.csv", "--baseline", name, "--title", title, "-o", "out.ipynb")
	d.run("run", "out.ipynb", "-o", "out.html", "--hide-code")
	d.want(d.shown("out.html"), title, name+" has the highest accuracy")
	d.want(d.read("out.html"), "<title>"+html.EscapeString(title)+"</title>", "!<i>", "!<math", "!<a ", "!<em>")
}

func reportFromTheTemplate(t *testing.T, evalnb string) {
	template, err := os.ReadFile(filepath.Join("notebooks", "12-report-template.ipynb"))
	if err != nil {
		t.Fatal(err)
	}
	files := labelFiles()
	files["12.ipynb"] = string(template)
	d := newDesk(t, evalnb, files)
	run := []string{"run", "12.ipynb", "-o", "out.html", "--hide-code"}
	ours := slices.Concat(run, []string{"-p", "task=classification", "-p", "gold=data/gold.csv", "-p", "systems=data/[gp]oo?.csv"})

	d.run(append(ours, "-p", "measures=macro_f1,accuracy", "-p", "title=Our <labels>", "-p", "figureSize=4,3")...)
	d.want(d.shown("out.html"), "good has the highest macro_f1", "!simulated", "!template", "!aseline", "!Copy this", "!only you")
	d.want(d.read("out.html"), "<title>Our &lt;labels&gt;</title>", `width="384"`)

	d.run(append(run, "-p", "measures=map P.5,10 num_rel", "-p", "baseline=stemming", "-p", "level=0.01", "-p", "seed=7", "-p", "saveTo=paper")...)
	d.want(d.shown("out.html"), "simulated", "P_5", "P_10", "Baseline: stemming", "seed 7", "p ≤ 0.01")
	for _, name := range []string{"scores.tex", "pairs.csv", "intervals.pdf", "differences.pdf", "results.json"} {
		if d.read(filepath.Join("paper", name)) == "" {
			t.Errorf("%s is empty", name)
		}
	}
}

package generation_test

import (
	"slices"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/generation"
	"evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/texttest"
	"evalnb/internal/testenv"
)

// textsOf gives each segment as "id: references => output", as a custom measure sees it.
func textsOf(gold *generation.Gold, systems []*generation.System) (texts []string, res *evallib.Results) {
	see := func(references []string, output string) float64 {
		texts = append(texts, strings.Join(references, " | ")+" => "+output)
		return 0
	}
	scorer := generation.Scorer{Custom: map[string]func([]string, string) float64{"see": see}}
	res = peertest.Must(scorer.Evaluate(gold, systems, "see"))
	for i, id := range res.Items() {
		texts[i] = id + ": " + texts[i]
	}
	return texts, res
}

func TestFormats(t *testing.T) {
	layout := func(l evallib.Layout) generation.Loader { return generation.Loader{Layout: l} }
	for _, c := range []struct {
		name, gold, system string
		loader             generation.Loader
		want               []string
		warning            string
	}{
		{name: "as it is.txt", gold: "Results\n\n# one\n\"Hi\"\ne\u0301\na\tb, c\n NA \nx\ry\n",
			system: "a\n\nb\nc\nd\ne\nf\ng",
			want: []string{"1: Results => a", "2:  => ", "3: # one => b", `4: "Hi" => c`, "5: e\u0301 => d",
				"6: a\tb, c => e", "7:  NA  => f", "8: x\ry => g"}, warning: "empty reference"},
		{name: "like a header.txt", gold: "Text, they said\ntext\n", system: "Summary\n[1] Item, id\n",
			want: []string{"1: Text, they said => Summary", "2: text => [1] Item, id"}},
		{name: "a list.txt", gold: "1. one\n2. two\n", system: "[Music] one\n{two}\n",
			want: []string{"1: 1. one => [Music] one", "2: 2. two => {two}"}},
		{name: "ids.txt", gold: "u1\ttext\n#2\t\"No,\" he said\nu3\t\"Yes\"\n", system: "u3\n\n#2\ta\tb\nu1\tsummary\n",
			want:    []string{"u1: text => summary", "#2: \"No,\" he said => a\tb", `u3: "Yes" => `},
			warning: "leaves 1 segment empty"},
		{name: "missing.tsv", gold: "a\tone\nb\ttwo\n", system: "b\ttoo\n",
			want: []string{"a: one => ", "b: two => too"}, warning: "lacks 1 segment"},
		{name: "kaldi", gold: "u1 a b\nu2 c\n", system: "u2\nu1 a\n", loader: layout(evallib.Layout{Separator: " "}),
			want: []string{"u1: a b => a", "u2: c => "}, warning: "empty"},
		{name: "not kaldi", gold: "B52 flies\nA1 is long\n", system: "u1\ta\nu2\tb\n",
			loader: layout(evallib.Layout{Separator: "none"}),
			want:   []string{"1: B52 flies => u1\ta", "2: A1 is long => u2\tb"}},
		{name: "stated.txt", gold: "title\n% no\na\n", system: "title\nb\n",
			loader: layout(evallib.Layout{Skip: 1, Comment: "%"}),
			want:   []string{"1: a => b"}},
		{name: "one side.txt", gold: "a\nb\n", system: "0\tx\n1\ty\n", want: []string{"1: a => x", "2: b => y"},
			warning: "by the order"},
		{name: "numbered.txt", gold: "a\nb\n", system: "2\ty\n1\tx\n", want: []string{"1: a => x", "2: b => y"}},
		{name: "bare quotes.tsv", gold: "id\ttext\n1\t\"Hi\"\n2\t\"No,\" he said\n",
			system: "id\ttext\n1\t\"a \"\"b\"\"\nc\"\n2\tNA\n",
			want:   []string{"1: \"Hi\" => a \"b\"\nc", `2: "No," he said => NA`}},
		{name: "quoted.tsv", gold: "1\t\"a \"\"b\"\"\"\n", system: "1\tb\n", want: []string{`1: "a ""b""" => b`},
			warning: `Format: "tsv"`},
		{name: "both sides.csv", gold: "id,source,reference,prediction\n#7,s,\"a, b\",c\n",
			system: "id,source,reference,prediction\n#7,s,\"a, b\",c\n",
			want:   []string{"#7: a, b => c"}},
		{name: "one column.csv", gold: "text\n\"a\nb\"\nc\nd\n", system: "text\nx\n\"\"\ny z\n",
			want: []string{"1: a\nb => x", "2: c => ", "3: d => y z"}, warning: "empty"},
		{name: "columns.csv", gold: "id,ref1,ref2\n1,a,b\n", system: "id,ref\n1,c\n",
			loader: generation.Loader{Text: "ref*"},
			want:   []string{"1: a | b => c"}},
		{name: "third.tsv", gold: "a\tone\t[]\nb\ttwo\t[]\n", system: "b\ttoo\na\twon\n",
			loader: generation.Loader{Text: "2"},
			want:   []string{"a: one => won", "b: two => too"}},
		{name: "lists.jsonl", gold: `{"id": 1, "references": ["a", " b"]}` + "\n" + `{"id": 2, "references": ["c"]}`,
			system: `{"id": 2, "output": null}` + "\n" + `{"id": 1, "output": "e\u0301\n"}`,
			want:   []string{"1: a |  b => e\u0301\n", "2: c => "}, warning: "empty"},
		{name: "plain.json", gold: `["text", "", "c"]`, system: `["x", "", "z"]`,
			want: []string{"1: text => x", "2:  => ", "3: c => z"}, warning: "empty"},
		{name: "one column.tsv", gold: "text\na b\n", system: "text\nc, d\n", want: []string{"1: a b => c, d"}},
		{name: "odd header.tsv", gold: "1\ta\n2\tb\n", system: "utt\tasr\n2\ty\n1\tx\n",
			want: []string{"1: a => x", "2: b => y"}, warning: "Header: true"},
		{name: "odd ids.csv", gold: "file,genre,text\nx/u1.wav,talk,a\n", system: "text\nb\n",
			want: []string{"1: a => b"}, warning: `Item: "file"`},
		{name: "another order.csv", gold: "name,set,reference\ncat,s,a\ndog,s,b\n",
			system: "name,set,output\ndog,s,y\ncat,s,x\n",
			want:   []string{"1: a => y", "2: b => x"}, warning: `Item: "name"`},
		{name: "another source.csv", gold: "source,reference\ns t,a\nu v,b\n", system: "input,output\nu v,y\ns t,x\n",
			want: []string{"1: a => y", "2: b => x"}, warning: `Item: "input"`},
		{name: "one order.csv", gold: "name,set,reference\ncat,s,a\ndog,s,b\n",
			system: "name,set,output\ncat,s,x\ndog,s,y\n",
			want:   []string{"1: a => x", "2: b => y"}},
		{name: "numbered.csv", gold: "id,ref1,ref2,referee\n1,a,b,x\n", system: "id,output\n1,c\n",
			want: []string{"1: a | b => c"}},
		{name: "from zero.csv", gold: "reference0,reference1\na b,c d\n", system: "output\ne\n",
			want: []string{"1: a b | c d => e"}},
		{name: "second.jsonl", gold: `{"reference": "a", "reference_2": "b"}`, system: `{"output": "c"}`,
			want: []string{"1: a | b => c"}},
		{name: "series.csv", gold: "0\na\nb\nc\n", system: "0\nx\ny\nz\n",
			want: []string{"1: 0 => 0", "2: a => x", "3: b => y", "4: c => z"}, warning: "Header: true"},
		{name: "all empty.txt", gold: "a\nb\n", system: "\n\n", want: []string{"1: a => ", "2: b => "},
			warning: "leaves 2 segments empty"},
		{name: "two texts.txt", gold: "a b\tc\nd e\tf\ng h\ti\n", system: "x\ny\nz\n",
			want: []string{"1: a b\tc => x", "2: d e\tf => y", "3: g h\ti => z"}, warning: `Item: "none", Text: "2"`},
		{name: "second text.txt", gold: "a b\tc\nd e\tf\n", system: "a b\tx\nd e\ty\n",
			loader: generation.Loader{Item: "none", Text: "2"}, want: []string{"1: c => x", "2: f => y"}},
		{name: "headed.txt", gold: "ref1\tref2\na b\tc d\n", system: "x\n", want: []string{"1: a b | c d => x"}},
		{name: "numbers.txt", gold: "a\nb\nc\n", system: "1 a\n2 b\n3 c\n",
			want: []string{"1: a => 1 a", "2: b => 2 b", "3: c => 3 c"}, warning: `Separator: " "`},
		{name: "sclite.trn", gold: "a\nb\nc\n", system: "a (u1)\nb (u2)\n(u3)\n",
			want: []string{"1: a => a (u1)", "2: b => b (u2)", "3: c => (u3)"}, warning: "in brackets"},
		{name: "keys.json", gold: `{"u1": "a b", "u2": "c"}`, system: `{"u2": "y", "u1": "x"}`,
			want: []string{"u1: a b => x", "u2: c => y"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			gold, goldErr := c.loader.LoadGold(testenv.WriteFile(t, c.name, c.gold))
			systems, err := c.loader.LoadSystems(testenv.WriteFile(t, c.name, c.system))
			if goldErr != nil || err != nil {
				t.Fatal(goldErr, err)
			}
			got, res := textsOf(gold, systems)
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
			if c.warning != "" {
				peertest.Warned(t, res, c.warning)
			} else if len(res.Warnings()) > 0 {
				t.Errorf("got the warnings %q", res.Warnings())
			}
		})
	}
}

func TestSavedForms(t *testing.T) {
	gold := peertest.Must(generation.NewGold([]string{"a", "b", "c"}))
	forms := texttest.SavedForms(t, "café, au lait\n\n# thé\n")
	delete(forms, "decomposed") // which is another text
	for form, path := range forms {
		got, _ := textsOf(gold, peertest.Must(generation.LoadSystems(path)))
		if want := []string{"1: a => café, au lait", "2: b => ", "3: c => # thé"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", form, got, want)
		}
	}
	forms = texttest.TableForms(t, [][]string{{"id", "text"}, {"3", "thé"}, {"1", "café"}, {"2", "lait"}})
	delete(forms, "spaces") // which can't be told from lines of text
	_, err := generation.LoadSystems(forms["comments"])
	peertest.Refused(t, err, `Comment: "#"`)
	for form, path := range forms {
		var loader generation.Loader
		if form == "comments" {
			loader.Layout.Comment = "#"
		}
		got, _ := textsOf(gold, peertest.Must(loader.LoadSystems(path)))
		if want := []string{"1: a => café", "2: b => lait", "3: c => thé"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", form, got, want)
		}
	}
}

func TestBadFiles(t *testing.T) {
	for content, want := range map[string]string{
		"u1\ta\nu1\tb\n": `s:2: segment "u1" appears twice (first on line 1)`,
		"u1 a b\nu2 c\n": `generation.Loader{Layout: evallib.Layout{Separator: ` +
			`" "}}.ReadSystem("s", r)`,
		"u1\ta\tb\nu2\tc\td\n":              `generation.Loader{Text: "2"}`,
		`[{"id": 1, "output": ["a", "b"]}]`: `Text: "output.0"`,
		`{"name": "x", "age": 3}` + "\nb\n": `Separator: "none"`,
		"":                                  "empty",
	} {
		_, err := generation.ReadSystem("s", strings.NewReader(content))
		peertest.Refused(t, err, want)
	}
	for _, name := range []string{"blank.csv", "blank.jsonl", "blank.json"} {
		_, err := generation.LoadSystems(testenv.WriteFile(t, name, "\n\n"))
		peertest.Refused(t, err, name)
	}
	gold := peertest.Must(generation.ReadGold(strings.NewReader("a\nb\n")))
	for content, want := range map[string]string{
		"a\nb\nc\n": "s has 3 lines, but the gold has 2;", "a\n": "s has 1 line, but the gold has 2;",
		"a\nb\n\n": "ends in blank lines",
	} {
		_, err := generation.Evaluate(gold,
			[]*generation.System{peertest.Must(generation.ReadSystem("s", strings.NewReader(content)))})
		peertest.Refused(t, err, want)
	}
	for references, want := range map[[2]string]string{
		{"a\nb\n", "a\n"}: "reference 2 has 1 segment, but gold has 2", {"u1\ta\n", "u2\ta\n"}: `lacks segment "u1"`,
		{"u1\ta\n", "a\n"}: "only one of",
	} {
		_, err := generation.ReadGold(strings.NewReader(references[0]), strings.NewReader(references[1]))
		peertest.Refused(t, err, want)
	}
}

func TestReferencesAreJoinedByID(t *testing.T) {
	gold := peertest.Must(generation.ReadGold(strings.NewReader("id,text\nx,a\ny,b\n"),
		strings.NewReader("id,text,genre\ny,B,talk\nx,A,news\n")))
	got, res := textsOf(gold,
		[]*generation.System{peertest.Must(generation.ReadSystem("s", strings.NewReader("x\t1\ny\t2\n")))})
	if want := []string{"x: a | A => 1", "y: b | B => 2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := res.Where("genre", "talk").Items(); !slices.Equal(got, []string{"y"}) {
		t.Errorf("the talks are %q, want y", got)
	}
}

// The values are sacreBLEU's, with None for each empty field.
func TestSegmentsWithFewerReferences(t *testing.T) {
	systems := []*generation.System{
		peertest.Must(generation.NewSystem("s", []string{"The dog bit a man.", "No.", "None"})),
	}
	gold := peertest.Must(generation.Loader{Text: "ref*"}.ReadGold(strings.NewReader(`ref1,ref2,ref3
The dog bit the man.,The dog had bit the man.,
,No one was surprised at all by it.,It was not unexpected.
The man bit him first and ran away.,,NA
`)))
	res := peertest.Must(generation.Scorer{SkipEmptyReferences: true}.Evaluate(gold, systems))
	for measure, want := range map[string]float64{"bleu": 25.564584938353278, "chrf": 25.758861585891907, "ter": 37.5} {
		peertest.Near(t, measure, res.Value("s", measure), want, tolerance)
	}
	if signature := generation.Signature(res, "bleu"); !strings.HasPrefix(signature, "nrefs:2|") || res.Warnings() != nil {
		t.Errorf("got the signature %s and the warnings %q", signature, res.Warnings())
	}
	peertest.Warned(t, peertest.Must(generation.Evaluate(gold, systems)), "SkipEmptyReferences: true")
}

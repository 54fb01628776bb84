package ner_test

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib"
	"evalnb/evallib/internal/faulttest"
	"evalnb/evallib/ner"
)

func shown(gold string, loader ner.Loader, system string) string {
	g, err := ner.LoadGold(gold)
	if err != nil {
		return err.Error()
	}
	systems, err := loader.LoadSystems(system)
	if err != nil {
		return err.Error()
	}
	return faulttest.Shown(ner.Evaluate(g, systems, "f1"))
}

func TestFilesThatWereMisread(t *testing.T) {
	for name, paths := range map[string][2]string{
		"ner-conllu-misc-a": {"gold.conllu", "pred.conllu"}, "ner-type-with-space": {"gold.txt", "pred.txt"},
		"ner-json-a": {"gold.jsonl", "pred.jsonl"}, "ner-json-b": {"gold.jsonl", "pred.jsonl"},
		"ner-last-layer-b": {"gold.tsv", "pred.tsv"}, "ner-last-layer-c": {"gold.tsv", "pred.tsv"},
		"ner-padding": {"gold.txt", "system.txt"}, "ner-padding-c": {"gold.txt", "system.txt"},
		"ner-position-mark": {"gold.txt", "system.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			c := faulttest.Open(t, name)
			got := shown(paths[0], ner.Loader{}, paths[1])
			if c.Holds(got); !strings.HasPrefix(got, "0.6667") {
				t.Errorf("got %s", got)
			}
		})
	}
	t.Run("class numbers", func(t *testing.T) {
		c := faulttest.Open(t, "gold-scored-as-system-c")
		names := map[string]string{"0": "O", "1": "B-PER", "2": "I-PER", "3": "B-ORG", "5": "B-LOC", "6": "I-LOC"}
		cure := ner.Loader{Tag: "3", Layout: evallib.Layout{Rename: names}}
		c.IsCuredBy(shown("gold.txt", ner.Loader{}, "tagger.txt"), cure, shown("gold.txt", cure, "tagger.txt"))
	})
}

func conllu(lines ...string) (text string) {
	for _, line := range lines {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0] != "#" {
			line = fields[0] + "\t" + fields[1] + strings.Repeat("\t_", 7) + "\t" + fields[2]
		}
		text += line + "\n"
	}
	return text
}

const (
	cleanLists = `{"id": "a", "tokens": ["José", "Sá", ",", "#1"], "ner_tags": ["B-PER", "I-PER", "O", "O"]}
{"id": "b", "tokens": ["Évora", "sleeps"], "ner_tags": ["B-LOC", "O"]}`
	cleanOffsets = `{"id": "a", "text": "José Sá, #1", "label": [[0, 7, "PER"]]}
{"id": "b", "text": "Évora sleeps", "label": [[0, 5, "LOC"]]}`
)

// Each text is cleanGold, so it scores 1 as a system, and cleanSystem scores 1/2 against it.
func TestFormatsGiveTheCleanScore(t *testing.T) {
	marks := func(begin, inside, place string) string {
		return strings.NewReplacer("B-PER", begin, "I-PER", inside, "B-LOC", place).Replace(cleanGold)
	}
	numbers := map[string]string{"0": "O", "1": "B-PER", "2": "I-PER", "5": "B-LOC"}
	for name, c := range map[string]struct {
		loader ner.Loader
		text   string
	}{
		"lists":   {text: cleanLists},
		"offsets": {text: cleanOffsets},
		"CoNLL-2003 as lists": {text: `[{"tokens": ["José", "Sá", ",", "#1"], "ner_tags": ["B-PER", "I-PER", "O", "O"], "chunk_tags": ["B-NP", "I-NP", "O", "O"], "pos_tags": [22, 22, 6, 11]},
			{"tokens": ["Évora", "sleeps"], "ner_tags": ["B-LOC", "O"], "chunk_tags": ["B-NP", "B-VP"], "pos_tags": [22, 42]}]`},
		"numbered lists":  {ner.Loader{Layout: evallib.Layout{Rename: numbers}}, strings.NewReplacer(`"B-PER"`, "1", `"I-PER"`, "2", `"O"`, "0", `"B-LOC"`, "5").Replace(cleanLists)},
		"lists of tags":   {text: `[["B-PER", "I-PER", "O", "O"], ["B-LOC", "O"]]`},
		"lists by pandas": {text: ",tokens,ner_tags\n0,\"['José', 'Sá', ',', '#1']\",\"['B-PER', 'I-PER', 'O', 'O']\"\n1,\"['Évora', 'sleeps']\",\"['B-LOC', 'O']\"\n"},
		"lists by NumPy":  {text: "id,tokens,ner_tags\n0,\"['José' 'Sá'\n ',' '#1']\",['B-PER' 'I-PER' 'O' 'O']\n1,['Évora' 'sleeps'],['B-LOC' 'O']\n"},
		"printed lists":   {text: "['B-PER', 'I-PER', 'O', 'O']\n['B-LOC', 'O']\n"},
		"joined lists":    {ner.Loader{Layout: evallib.Layout{Separator: "\t", ListSeparator: " "}}, "José Sá , #1\tB-PER I-PER O O\nÉvora sleeps\tB-LOC O\n"},
		"a token a record": {text: `[{"sentence_id":1,"word":"José","tag":"B-PER"},{"sentence_id":1,"word":"Sá","tag":"I-PER"},{"sentence_id":1,"word":",","tag":"O"},
			{"sentence_id":1,"word":"#1","tag":"O"},{"sentence_id":2,"word":"Évora","tag":"B-LOC"},{"sentence_id":2,"word":"sleeps","tag":"O"}]`},
		"Prodigy": {text: `{"text": "José Sá, #1", "tokens": [{"text": "José", "start": 0, "end": 4}], "spans": [{"start": 0, "end": 7, "label": "PER"}]}
			{"text": "Évora sleeps", "tokens": [], "spans": [{"start": 0, "end": 5, "label": "LOC"}]}`},
		"Label Studio": {text: `[{"id": 1, "data": {"text": "José Sá, #1"}, "annotations": [{"result": [{"value": {"start": 0, "end": 7, "text": "José Sá", "labels": ["PER"]}}]}]},
			{"id": 2, "data": {"text": "Évora sleeps"}, "annotations": [{"result": [{"value": {"start": 0, "end": 5, "labels": ["LOC"]}}]}]}]`},
		"spaCy": {text: `[["José Sá, #1", {"entities": [[0, 7, "PER"]]}], ["Évora sleeps", {"entities": [[0, 5, "LOC"]]}]]`},
		"offsets after spaces and loose accents": {text: `{"text": "  Jose\u0301 Sa\u0301, #1", "entities": [[2, 11, "PER"]]}` + "\n" +
			"{\"text\": \"E\u0301vora sleeps\", \"entities\": [[0, 6, \"LOC\"]]}"},
		"parallel lists": {text: `{"text": "José Sá, #1", "spans": {"start": [0], "end": [7], "label": ["PER"]}}
			{"text": "Évora sleeps", "spans": {"start": [0], "end": [5], "label": ["LOC"]}}`},
		"stated parallel lists": {ner.Loader{Entities: "b"}, `{"text": "José Sá, #1", "b": {"end": [7], "start": [0], "type": ["PER"]}}
			{"text": "Évora sleeps", "b": {"start": [0], "end": [5], "type": ["LOC"]}}`},
		"stated paths": {ner.Loader{Text: "doc.body", Entities: "out.found"}, `{"doc": {"body": "José Sá, #1"}, "out": {"found": [[0, 7, "PER"]]}}
			{"doc": {"body": "Évora sleeps"}, "out": {"found": [[0, 5, "LOC"]]}}`},
		"MISC": {text: conllu("# sent_id = 1", "1-2 JoséSá _", "1 José name=B-PER", "2 Sá SpaceAfter=No|name=I-PER", "3 , _", "4 #1 _", "",
			"1 Évora name=B-LOC", "1.1 is _", "2 sleeps Translit=U-Bahn")},
		"MISC by its key":  {ner.Loader{Key: "T"}, conllu("1 José X=B-A|T=B-PER", "2 Sá T=I-PER", "3 , _", "4 #1 _", "", "1 Évora T=B-LOC", "2 sleeps _")},
		"a stated layer":   {ner.Loader{Tag: "2"}, "José B-PER B-A\nSá I-PER O\n, O O\n#1 O B-A\n\nÉvora B-LOC O\nsleeps O B-A\n"},
		"stated bars":      {ner.Loader{Token: "2", Tag: "1", Layout: evallib.Layout{Separator: "|"}}, "B-PER|José\nI-PER|Sá\nO|,\nO|#1\n\nB-LOC|Évora\nO|sleeps\n"},
		"empty for O":      {ner.Loader{Layout: evallib.Layout{Missing: []string{"_"}}}, strings.ReplaceAll(cleanGold, " O", " _")},
		"marks after dots": {text: marks("PER.B", "PER.I", "LOC.B")},
		"marks as words":   {text: marks("Begin_PER", "Inside_PER", "Begin_LOC")},
		"marks unjoined":   {text: marks("BPER", "IPER", "BLOC")},
	} {
		gold, goldErr := c.loader.ReadGold(strings.NewReader(c.text))
		system, err := c.loader.ReadSystem("s", strings.NewReader(c.text))
		if goldErr != nil || err != nil {
			t.Errorf("%s: %v, %v", name, goldErr, err)
			continue
		}
		clean := must(ner.ReadSystem("s", strings.NewReader(cleanSystem)))
		if res, err := ner.Evaluate(gold, []*ner.System{clean}); err != nil || res.Value("s", "f1") != 0.5 || len(res.Warnings()) > 0 {
			t.Errorf("%s as the gold: %v %v", name, res, err)
		}
		if res, err := ner.Evaluate(must(ner.ReadGold(strings.NewReader(cleanGold))), []*ner.System{system}); err != nil || res.Value("s", "f1") != 1 {
			t.Errorf("%s as a system: %v %v", name, res, err)
		}
	}
}

func TestScoresOfOddFiles(t *testing.T) {
	const padded = "Eve B-PER\nleft O\n[PAD] [PAD]\n\nin O\nOslo B-LOC\n[PAD] [PAD]\n"
	for _, c := range []struct {
		gold, system string
		f1           float64
		warning      string
	}{
		{cleanLists, `{"id": "b", "predictions": ["B-LOC", "O"]}` + "\n" + `{"id": "a", "predictions": ["B-PER", "O", "O", "O"]}`, 0.5, ""},
		{cleanLists, `{"id": "b", "tokens": ["Évora", "sleeps"], "ner_tags": ["B-LOC", "O"], "pred": ["B-LOC", "B-LOC"]}`, 0.5, "lacks 1 sentence"},
		{cleanOffsets, `{"id": "b", "spans": [{"start": 0, "end": 5, "entity_group": "LOC"}]}` + "\n" + `{"id": "a", "spans": []}`, 2.0 / 3, ""},
		{cleanOffsets, `[[{"start": 0, "end": 7, "entity_group": "PER"}], []]`, 2.0 / 3, ""},
		{cleanOffsets, `{"id": "a", "entities": []}` + "\n" + `{"id": "b", "entities": []}`, 0, "total of 0"},
		{cleanOffsets, strings.NewReplacer("7,", "6,", "5,", "4,").Replace(cleanOffsets), 0, "2 of 2 entities cut a word"},
		{padded, "Eve B-PER\nleft O\n[PAD] B-LOC\n\nin O\nOslo B-LOC\n[PAD] I-LOC\n", 1, "[PAD] was taken for padding"},
		{padded, "Eve B-PER\nleft O\n\nin O\nOslo O\n", 2.0 / 3, "[PAD] was taken for padding"},
		{"New York B-Big City\nis O\nbig O\n\n#Oslo B-Big City\n", "New York B-Big City\nis O\nbig O\n\n#Oslo B-Big Town\n", 0.5, "(Big Town)"},
		{"a TYPE_A\nb O\nc TYPE_B\n", "a TYPE_B\nb O\nc TYPE_B\n", 1.0 / 2, "no B- or I-"},
		{"a X_B\nb X_I\nc O\nd DATE\n", "a X_B\nb O\nc O\nd DATE\n", 0.8, `Rename: map[string]string{"X_B":"B-X", "X_I":"I-X"}`},
		{"1 a B-X O\n2 b I-X B-X\n3 c O O\n", "1 a B-X O\n2 b O B-X\n3 c O O\n", 0, `ner.Loader{Tag: "3"}.ReadSystem("s", r)`},
	} {
		res, err := score(c.gold, c.system)
		if err != nil {
			t.Errorf("%q: %v", c.system, err)
			continue
		}
		warnings := strings.Join(res.Warnings(), "\n")
		if near(t, c.system, res.Value("s", "f1"), c.f1, 1e-12); !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%q: got %q, want %q", c.system, warnings, c.warning)
		}
	}
}

func TestBadRecordsAreNamed(t *testing.T) {
	files.Mistakes(t, [][3]string{
		{cleanLists, strings.Replace(cleanLists, `"B-LOC", "O"`, `"B-LOC"`, 1), "s:2: the row has 1 tag for 2 tokens"},
		{cleanLists, `{"id": "a", "tags": ["O"]}`, `sentence a has 1 token and the gold's has 4`},
		{cleanLists, `{"id": "a", "ner_tags": [1, 2, 0, 0]}`, `Rename: map[string]string{"0":"O"`},
		{cleanLists, `{"id": "a", "ner_tags": ["B-PER", "I-PER", "O", "O"], "pred": [1, 0, 0, 0]}`, "if the tags are numbered"},
		{cleanOffsets, strings.Replace(cleanOffsets, "0, 5", "0, 50", 1), "s:2: the entity from 0 to 50"},
		{cleanOffsets, `{"id": "a", "text": "José Sá, #1", "spans": [{"start": 0, "end": 4, "label": "PER", "text": "José Sá"}]}`, `cover "José"`},
		{cleanOffsets, `{"id": "a", "entities": [[0, 7, "PER"], [3]]}`, `"[3]" is no entity`},
		{cleanGold, `{"id": "a", "entities": [[0, 7, "PER"]]}`, "offsets but no texts"},
		{cleanOffsets, `{"id": "a", "bert": [[0, 4, "PER"]], "entities": [[0, 7, "PER"]]}`, `ner.Loader{Entities: "bert"}`},
		{cleanGold, conllu("1 José _", "2 Sá SpaceAfter=No"), `Key: "name"`},
		{cleanGold, "token\tcoarse\tfine\tother\nJosé\tB-PER\tB-A\tB-X\nSá\tI-PER\tI-A\tI-X\n,\tO\tO\tO\n#1\tO\tO\tO\n\nÉvora\tO\tO\tO\nsleeps\tO\tO\tO\n", `ner.Loader{Tag: "coarse"}`},
	})
}

func TestWhatWasChosenIsShown(t *testing.T) {
	const text = "word,pos,tag\nAda,N,B-PER\nleft,V,O\n"
	preview := string(must(must(ner.ReadGold(strings.NewReader(text))).MIMEBundle())["text/plain"])
	if !strings.Contains(preview, "Token (word)") || !strings.Contains(preview, "B-PER") {
		t.Errorf("the preview is\n%s", preview)
	}
	if notes := fmt.Sprint(must(score(text, "Ada O\nleft B-PER\n")).Notes()); !strings.Contains(notes, `Tag from "tag"; not "pos"`) {
		t.Errorf("the notes are %s", notes)
	}
}

func TestAnyStatedColumnGivesAResultOrAnError(t *testing.T) {
	names := []string{"", "none", "1", "2", "3", "tokens", "label"}
	for _, text := range []string{cleanGold, cleanLists, cleanOffsets, "José 1\nSá 2\n", conllu("1 José NER=B-PER")} {
		for _, a := range names {
			for _, b := range names {
				for _, loader := range []ner.Loader{{Tag: a, GoldTag: b}, {Tag: a, Token: b}, {Entities: a, Text: b}, {Item: a, Key: b}} {
					gold, goldErr := loader.ReadGold(strings.NewReader(text))
					if system, err := loader.ReadSystem("s", strings.NewReader(text)); goldErr == nil && err == nil {
						checkSane(t, gold, system)
					}
				}
			}
		}
	}
}

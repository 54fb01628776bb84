package dependency

import (
	"fmt"
	"strings"
	"testing"

	"evalnb/evallib/constituency"
	. "evalnb/evallib/internal/peertest"
	"evalnb/evallib/internal/tasktest"
	"evalnb/internal/testenv"
)

var parsing = tasktest.Task[Gold, System]{LoadGold: LoadGold, ReadGold: ReadGold, LoadSystems: LoadSystems, ReadSystem: ReadSystem, Evaluate: Evaluate}

func TestSignsOfASwap(t *testing.T) {
	const generated, named, numbered = "# generator = UDPipe 2\n", "# sent_id = news-7\n# sent_id_orig = 1\n", "# sent_id = 1\n"
	parse := strings.Replace(cafe, "nsubj", "obj", 1)
	elliptic := strings.Replace(cafe, "\n\n", "\n2.1\tclose\t_\t_\t_\t_\t_\t_\t2:conj\t_\n\n", 1)
	parsing.Mistakes(t, [][3]string{
		{generated + parse, cafe, "swapped"}, {cafe, generated + parse, ""}, {generated + cafe, generated + parse, ""},
		{numbered + parse, named + cafe, "swapped"}, {named + cafe, numbered + parse, ""}, {cafe, named + parse, ""},
		{parse, elliptic, "swapped"}, {elliptic, parse, ""}, {strings.Replace(parse, "obj\t_", "obj\t2:obj", 1), elliptic, ""},
		{strings.Replace(cafe, "\t2\t", "\t0\t", 1), cafe, "swapped"},
	})
	parsing.SwappedFileNames(t, cafe, parse)

	const tree = "(S (NP (NN Rain)) (VP (VBD fell)))"
	gold, systems, err := FromTrees(Must(constituency.NewGold(tree, "")), []*constituency.System{Must(constituency.NewSystem("s", tree, tree))}, nil)
	Warned(t, Must(Evaluate(Must(gold, err), systems)), "swapped")
}

func TestEveryCutIsRefused(t *testing.T) {
	whole := cafe + "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n2\thome\thome\tNOUN\t_\t_\t1\tobj\t_\t_\n"
	for end := strings.Index(whole, "nsubj"); end <= strings.LastIndex(whole, "obj")+len("obj"); end++ {
		if strings.HasSuffix(whole[:end], "\xc3") {
			continue
		}
		parsing.Mistakes(t, [][3]string{{whole, whole[:end], "cut"}, {whole[:end], whole, "cut"}})
	}
}

func TestLookAlikeTags(t *testing.T) {
	parsing.Mistakes(t, [][3]string{
		{cafe, strings.Replace(cafe, "NOUN", "noun", 1), `tags differ only by case or spacing, and count as different: "NOUN" and "noun"`},
		{cafe, strings.Replace(cafe, "NOUN", "PROPN", 1), ""},
		{strings.Replace(cafe, "nsubj", "dobj", 1), cafe, "version 1"},
	})
}

func TestColumnsQuotedAsRWritesThem(t *testing.T) {
	quoted := "\"id\"\t\"form\"\t\"lemma\"\t\"upos\"\t\"xpos\"\t\"feats\"\t\"head\"\t\"deprel\"\n" +
		"1\t\"Cafés\"\t\"café\"\t\"NOUN\"\t\"_\"\t\"_\"\t2\t\"nsubj\"\n2\t\"close\"\t\"close\"\t\"VERB\"\t\"_\"\t\"_\"\t0\t\"root\"\n"
	Near(t, "BLEX", score(Scorer{}, cafe, quoted).Value("s", "BLEX"), 1, 0)
}

func TestOverlappingTokensHaveALimit(t *testing.T) {
	token := func(forms ...string) string {
		return "1-2\tab\t_\t_\t_\t_\t_\t_\n" + tasktest.Lines(2, func(i int) string { return fmt.Sprintf("%d\t%s\t_\t_\t_\t_\t%d\tx", i+1, forms[i], i) })
	}
	t.Setenv("EVALNB_MAX_WORD_PAIRS", "3")
	parsing.Mistakes(t, [][3]string{{token("a", "b"), token("c", "b"), "EVALNB_MAX_WORD_PAIRS"}})
	t.Setenv("EVALNB_MAX_WORD_PAIRS", "4")
	parsing.Mistakes(t, [][3]string{{token("a", "b"), token("c", "b"), ""}})
}

func TestRealParsesGetNoNeedlessWarning(t *testing.T) {
	in := func(name string) string { return Text(testenv.Shared(t, "data/language/dependency/cs_pud", name)) }
	gold, system := in("gold.conllu"), in("system-udpipe.conllu")
	if warnings := score(Scorer{}, gold, system, "AllTags", "MLAS").Warnings(); len(warnings) > 0 {
		t.Error(warnings)
	}
	parsing.Mistakes(t, [][3]string{{system, gold, "swapped"}})
}

func TestADataFrameOfWords(t *testing.T) {
	const frame = `"","doc_id","sentence_id","token_id","token","lemma","upos","xpos","feats","head_token_id","dep_rel"
"1","doc1",1,"1-2","Cafésclose",NA,NA,NA,NA,NA,NA
"2","doc1",1,"1","Cafés","café","NOUN",NA,NA,2.0,"nsubj"
"3","doc1",1,"2","close","close","VERB",NA,NA,0.0,"root"
"4","doc1",2,"1","Cafés","café","NOUN",NA,NA,2,"obj"
"5","doc1",2,"2","close","close","VERB",NA,NA,0,"root"
`
	res := score(Scorer{}, cafe+cafe, frame, "BLEX", "AllTags", "Sentences")
	tasktest.Values(t, res, map[string]float64{"BLEX": 0.75, "AllTags": 1, "Sentences": 1})
	parsing.Mistakes(t, [][3]string{{cafe + cafe, strings.Replace(frame, `2,"obj"`, `7,"obj"`, 1), "s:5: the head is 7"}})
}

func TestAFailedParseHasNoRightRelation(t *testing.T) {
	gold, systems, err := FromTrees(Must(constituency.NewGold("[S [NP a man] left]")), []*constituency.System{Must(constituency.NewSystem("s", ""))}, nil)
	Near(t, "LA", Must(Evaluate(Must(gold, err), systems, "LA")).Value("s", "LA"), 0, 0)
}

func TestAFileOfManyBlocks(t *testing.T) {
	const sentences = 20_000
	long := strings.Repeat(cafe, sentences)
	Near(t, "LAS", score(Scorer{}, long+cafe, long+strings.Replace(cafe, "nsubj", "obj", 1)).Value("s", "LAS"), 1-0.5/(sentences+1), 1e-12)
	parsing.Mistakes(t, [][3]string{{long + "2\ta\n" + long, cafe, fmt.Sprint("gold:", 3*sentences+1, ": the line has 2 columns")}})
}

package readertest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"evalnb/evallib/alignment"
	"evalnb/evallib/classification"
	"evalnb/evallib/collocation"
	"evalnb/evallib/constituency"
	"evalnb/evallib/coref"
	"evalnb/evallib/dependency"
	"evalnb/evallib/extraction"
	"evalnb/evallib/gramrel"
	"evalnb/evallib/ner"
	"evalnb/evallib/qa"
	"evalnb/evallib/regression"
	"evalnb/evallib/retrieval"
	"evalnb/evallib/temporal"
	"evalnb/evallib/translation"
)

// A reader is a format of a task: files that score want, which was worked out by hand.
type reader struct {
	name  string
	score scoreFunc
	want  float64
	files []file
}

func readers() []reader {
	return slices.Concat(retrievalReaders(), spanReaders(), alignmentReaders(), syntaxReaders(), tableReaders(), agreementReaders(),
		preferenceReaders())
}

func retrievalReaders() []reader {
	score := scoreBy(retrieval.LoadGold, retrieval.ReadGold, retrieval.LoadSystems, retrieval.ReadSystem, retrieval.Evaluate, "map")
	// Topic 1 has its relevant document second and topic 2 first: (1/2 + 1) / 2.
	const want = 0.75
	qrels := text("1 0 café {1}\n1 0 tea 0\n2 0 milk {2}\n2 0 tea 0\n")
	run := text("1 Q0 tea 1 {0.5} r\n1 Q0 café 2 {0.001} r\n2 Q0 milk 1 {2.5} r\n2 Q0 tea 2 {1} r\n")
	return []reader{
		{"retrieval TREC", score, want, []file{qrels, run}},
		{"retrieval three columns", score, want, []file{
			text("1\tcafé\t{1}\n1\ttea\t0\n2\tmilk\t{2}\n"), text("1\ttea\t{1}\n1\tcafé\t{2}\n2\tmilk\t{1}\n2\ttea\t{2}\n")}},
		{"retrieval table", score, want, []file{
			table("query-id,corpus-id,score", "1,café,{1}", "1,tea,0", "2,milk,{2}"),
			table("topic,document,score", "1,café,{0.001}", "1,tea,{0.5}", "2,milk,{2.5}", "2,tea,{1}")}},
		{"retrieval JSON", score, want, []file{
			text("{\"1\": {\"café\": {1}, \"tea\": 0},\n\"2\": {\"milk\": {2}}}\n"),
			text("{\"1\": {\"café\": {0.001}, \"tea\": {0.5}},\n\"2\": {\"milk\": {2.5}}}\n")}},
		{"retrieval JSON records", score, want, []file{
			text("{\"qid\": 1, \"docno\": \"café\", \"rel\": {1}}\n{\"qid\": 2, \"docno\": \"milk\", \"rel\": {2}}\n"),
			text("[{\"qid\": 1, \"docno\": \"café\", \"score\": {0.001}},\n{\"qid\": 1, \"docno\": \"tea\", \"score\": {0.5}},\n{\"qid\": 2, \"docno\": \"milk\", \"score\": {2.5}}]\n")}},
		{"retrieval scores", scoreMatrix, (0.001 + 0.5) / 2, []file{table("topic,café,tea", "1,{0.001},0.25", "2,{0.5},0.75", "3,{NA},0.5").headed()}},
	}
}

func spanReaders() []reader {
	score := scoreBy(ner.LoadGold, ner.ReadGold, ner.LoadSystems, ner.ReadSystem, ner.Evaluate, "f1")
	// The system marks one of the two entities: precision 1, recall 1/2.
	const want = 2.0 / 3
	const document = "#begin document (café); part 000\nd 0 0 José (1)\nd 0 1 saw -\nd 0 2 himself (1)\n\nd 0 0 He %s\n#end document\n"
	// Inside a document, a line that begins with # is text.
	markup := func(template string) file {
		return text(template).refusing("the text is not the gold's", "comments inside")
	}
	return []reader{
		{"ner columns", score, want, []file{text("José B-PER\nleft O\n\nto O\nÉvora B-LOC\n"), text("José B-PER\nleft O\n\nto O\nÉvora O\n")}},
		{"ner table", score, want, []file{
			table("token,tag", "José,B-PER", "left,O", "for,O", "Évora,B-LOC").refusing("blank line", "blank lines"), table("token,tag", "José,B-PER", "left,O", "for,O", "Évora,O").refusing("breaks its sentences", "blank lines")}},
		{"ner joint", scoreJoint, want, []file{text("José B-PER B-PER\nleft O O\n\nto O O\nÉvora B-LOC O\n")}},
		{"ner joint table", scoreJoint, want, []file{table("token,gold,system", "José,B-PER,B-PER", "left,O,O", "for,O,O", "Évora,B-LOC,O").refusing("blank line", "blank lines")}},
		{"ner MUC", score, want, []file{
			markup("<DOC>\n<ENAMEX TYPE=\"PER\">José</ENAMEX> left <ENAMEX TYPE=\"LOC\">Évora</ENAMEX>\n</DOC>\n"),
			markup("<DOC>\n<ENAMEX TYPE=\"PER\">José</ENAMEX> left Évora\n</DOC>\n")}},
		{"ner HAREM", score, want, []file{
			markup("<DOC DOCID=\"a\">\n<EM ID=\"1\" CATEG=\"PESSOA\">José</EM> deixou <EM ID=\"2\" CATEG=\"LOCAL\">Évora</EM>\n</DOC>\n"),
			markup("<DOC DOCID=\"a\">\n<EM ID=\"1\" CATEG=\"PESSOA\">José</EM> deixou Évora\n</DOC>\n")}},
		// The chain of three needs two links, and the system has one.
		{"coref", scoreBy(coref.LoadGold, coref.ReadGold, coref.LoadSystems, coref.ReadSystem, coref.Evaluate, "muc_recall"), 0.5,
			[]file{text(fmt.Sprintf(document, "(1)")), text(fmt.Sprintf(document, "-"))}},
	}
}

func alignmentReaders() []reader {
	words := scoreBy(alignment.LoadGold, alignment.ReadGold, alignment.LoadSystems, alignment.ReadSystem, alignment.Scorer{GoldBase: alignment.FromOne, SystemBase: alignment.FromOne}.Evaluate, "recall")
	sentences := scoreBy(alignment.LoadGold, alignment.ReadGold, alignment.LoadSystems, alignment.ReadSystem, alignment.Evaluate, "strict_recall")
	documents := scoreBy(func(path string) (*alignment.Gold, error) { return alignment.LoadGoldDocuments(path) }, nil,
		func(paths ...string) ([]*alignment.System, error) {
			system, err := alignment.LoadSystemDocuments("aligner", paths...)
			return []*alignment.System{system}, err
		}, nil, alignment.Evaluate, "strict_recall")
	// The system has two of the three sure links, or one of the three beads.
	beads := []file{text("[0]:[0]\n[1]:[1]\n[2]:[2]\n"), text("[0]:[0]\n[1, 2]:[1, 2]\n")}
	// A blank line is a pair of sentences without links.
	lines := func(template string) file {
		return text(template).refusing("blank if it has no link", "leading blank", "a gap")
	}
	return []reader{
		{"alignment Pharaoh", words, 2.0 / 3, []file{lines("1-1 2-2\n1-2 2p1\n"), lines("1-1\n1-2\n")}},
		{"alignment with words", words, 2.0 / 3, []file{
			lines("le café ||| the coffee ||| 1-1 2-2\nthé vert ||| green tea ||| 1-2 2p1\n"),
			lines("le café ||| the coffee ||| 1-1\nthé vert ||| green tea ||| 1-2\n")}},
		{"alignment NAACL", words, 2.0 / 3, []file{text("1 1 1 S\n1 2 2 S\n2 1 2 S\n2 2 1 P\n"), text("1 1 1 S {0.5}\n2 1 2 S {0.001}\n")}},
		{"alignment table", words, 2.0 / 3, []file{
			table("sentence,source,target,type", "1,1,1,S", "1,2,2,S", "2,1,2,S", "2,2,1,P"), table("sentence,source,target", "1,1,1", "2,1,2")}},
		{"alignment beads", sentences, 1.0 / 3, beads},
		{"alignment documents", documents, 1.0 / 3, beads},
	}
}

const (
	goldTrees   = "(S (NP (NNP José)) (VP (VBD left) (NP (NN home))))\n(S (NP (PRP He)) (VP (VBD ran)))\n"
	systemTrees = "(S (NP (NNP José)) (VP (VBD left) (ADVÉ (NN home))))\n(S (NP (PRP He)) (VP (VBD ran)))\n"
)

func syntaxReaders() []reader {
	trees := scoreBy(constituency.LoadGold, constituency.ReadGold, constituency.LoadSystems, constituency.ReadSystem, constituency.Evaluate, "recall")
	parses := scoreBy(dependency.LoadGold, dependency.ReadGold, dependency.LoadSystems, dependency.ReadSystem, dependency.Evaluate, "UAS")
	relations := scoreBy(gramrel.LoadGold, gramrel.ReadGold, gramrel.LoadSystems, gramrel.ReadSystem, gramrel.Evaluate, "recall")
	indent, square := strings.NewReplacer(" (", "\n  (").Replace, strings.NewReplacer("(", "[", ")", "]").Replace
	const words = "1\tJosé\tJosé\tPROPN\t_\t_\t2\tnsubj\t_\t_\n2\tleft\tleave\tVERB\t_\t_\t0\troot\t_\t_\n3\thome\thome\tNOUN\t_\t_\t%d\tobj\t_\t_\n"
	const conllu = "# sent_id = é1\n" + words + "\n# sent_id = é2\n1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n\n"
	conllx := func(head int) string { return strings.ReplaceAll(fmt.Sprintf(words, head), "\t", " ") }
	parseTable := func(head int) file {
		return table(strings.Split("id,form,lemma,upos,xpos,feats,head,deprel,deps,misc\n"+strings.ReplaceAll(strings.TrimSpace(conllx(head)), " ", ","), "\n")...)
	}
	return []reader{
		// One of the seven brackets, or of the four, has the wrong label.
		{"trees", trees, 6.0 / 7, []file{text(goldTrees), text(systemTrees)}},
		{"trees indented", trees, 6.0 / 7, []file{text(indent(goldTrees)), text(indent(systemTrees))}},
		{"trees untagged", trees, 3.0 / 4, []file{
			text("[S [NP José Sá] [VP left [NP the house]]]\n"), text("[S [NP José Sá] [VP left [PP the house]]]\n")}},
		{"trees square", trees, 6.0 / 7, []file{text(square(goldTrees)), text(square(systemTrees))}},
		// With S deleted and the wrong label made right, all match; either line lost would show.
		{"EVALB parameters", scoreParameters, 1, []file{text("DELETE_LABEL S\nEQ_LABEL NP ADVÉ\nLABELED 1\n").refusing("unknown parameter", "title ")}},
		// One word has the wrong head.
		{"CoNLL-U", parses, 3.0 / 4, []file{text(fmt.Sprintf(conllu, 2)), text(fmt.Sprintf(conllu, 1))}},
		{"CoNLL-X", parses, 2.0 / 3, []file{text(conllx(2)), text(conllx(1))}},
		{"CoNLL table", parses, 2.0 / 3, []file{parseTable(2), parseTable(1)}},
		// The system has two of the three relations.
		{"relations", relations, 2.0 / 3, []file{
			text("1\n(ncsubj eat José _)\n(dobj eat cake)\n\n2\n(dobj drink tea)\n"), text("1\n(ncsubj eat José _)\n\n2\n(dobj drink tea)\n")}},
		{"relations in Prolog", relations, 2.0 / 3, []file{
			text("ncsubj(eat, 'José', _, 1).\ndobj(eat, cake, 1).\ndobj(drink, tea, 2).\n"), text("ncsubj(eat, 'José', _, 1).\ndobj(drink, tea, 2).\n")}},
	}
}

func tableReaders() []reader {
	labels := scoreBy(classification.LoadGold, classification.ReadGold, classification.LoadSystems, classification.ReadSystem, classification.Evaluate, "accuracy")
	// A short title looks like a label.
	list := func(template string) file {
		return text(template).refusing("if it is a title or a header", "title")
	}
	return []reader{
		// One of the top two is a collocation.
		{"collocation", scoreBy(collocation.LoadGold, collocation.ReadGold, collocation.LoadSystems, collocation.ReadSystem, collocation.Evaluate, "P_2"), 0.5, []file{
			table("w1,w2,label", "black,café,{1}", "the,tea,{0}", "a,cup,{0}").headed(),
			table("w1,w2,score", "a,cup,{0.001}", "black,café,{0.5}", "the,tea,{2.5}").headed()}},
		// Dice is 2f / (f1 + f2): 0.1, 0.5 and 0.2, so the collocation is second.
		{"collocation counts", scoreCounts, 0.5, []file{
			table("w1,w2,label,f,f1,f2,N", "the,tea,0,{5},60,40,{900}", "a,cup,0,{3},{8},4,900", "black,café,1,2,11,{9},900").headed()}},
		// The right answers are second and first.
		{"qa", scoreBy(qa.LoadGold, qa.ReadGold, qa.LoadSystems, qa.ReadSystem, qa.Evaluate, "lenient_mrr"), 0.75, []file{
			table("question,answer", "q1,José Sá", "q2,Rome").headed(),
			table("question,answer,rank,confidence", "q1,José Sá,{2},{0.001}", "q1,Ann,{1},{0.5}", "q2,Rome,{1},{0.5}").headed()}},
		// Each document has one statement, and the system has one of the two.
		{"temporal", scoreBy(temporal.LoadGold, temporal.ReadGold, temporal.LoadSystems, temporal.ReadSystem, temporal.Evaluate, "recall"), 0.5, []file{
			table("document,first,relation,second", "d1,café,before,walk", "d2,eat,before,sleep").headed(),
			table("document,first,relation,second", "d1,café,before,walk", "d2,eat,after,sleep").headed()}},
		// Five nouns weigh ln(1/2 × 4/5 / (1/10)) each, and the gold lacks one of them.
		{"translation", scoreBy(translation.LoadGold, translation.ReadGold, translation.LoadSystems, translation.ReadSystem, translation.Evaluate, "overgeneration"), math.Log(4) / 5, []file{
			table("id,text", "a,the café", "b,the dog", "c,the owl", "d,the fox", "e,the bee").headed(),
			table("id,text", "a,the café", "b,the cat", "c,the owl", "d,the fox", "e,the bee").headed()}},
		// The errors are 1/2, 0 and 1.
		{"regression", scoreBy(regression.LoadGold, regression.ReadGold, regression.LoadSystems, regression.ReadSystem, regression.Evaluate, "mae"), 0.5, []file{
			table("id,score", "café,{1.5}", "tea,{2}", "rum,{4.5}"), table("id,score", "tea,{2}", "café,{1}", "rum,{3.5}")}},
		// Two of four are right; one is wrong and one left out.
		{"classification", labels, 0.5, []file{
			table("id,label", "a,café", "b,tea", "c,tea", "d,café"), table("id,label", "a,café", "b,tea", "c,{NA}", "d,tea")}},
		{"classification list", labels, 0.5, []file{list("café\ntea\ntea\ncafé\n"), list("café\ntea\ncafé\ntea\n")}},
		// One of the two fills is right.
		{"extraction", scoreBy(extraction.LoadGold, extraction.ReadGold, extraction.LoadSystems, extraction.ReadSystem, extraction.Evaluate, "recall"), 0.5, []file{
			table("message,template,slot,value", "m1,1,company,Café Sá", "m1,1,post,chair").headed(),
			table("message,template,slot,value", "m1,1,company,Café Sá", "m1,1,post,clerk").headed()}},
	}
}

func agreementReaders() []reader {
	return []reader{
		// Of the three items that both rated, they agree on two.
		{"ratings wide", scoreRatings, 2.0 / 3, []file{table("item,josé,bob", "a,thé,thé", "b,tea,thé", "c,tea,{NA}", "d,tea,tea")}},
		{"ratings numeric", scoreRatings, 2.0 / 3, []file{table("item,josé,bob", "a,{1},1", "b,2,{2.5}", "c,2,{NA}", "d,{0.001},0.001").refusing("the same number", "1.0", "1e-3")}},
		{"ratings long", scoreRatings, 2.0 / 3, []file{table("item,coder,label",
			"a,josé,thé", "a,bob,thé", "b,josé,tea", "b,bob,thé", "c,josé,tea", "c,bob,{NA}", "d,josé,tea", "d,bob,tea")}},
		// The starts differ by 1 and the ends by 2: 1 − (1 + 4) / 10².
		{"units", scoreUnits, 0.95, []file{table("coder,category,start,length", "ann,café,{2},{3}", "bob,café,3,4").refusing("no column is headed", "no header")}},
	}
}

func preferenceReaders() []reader {
	// café has two wins, a tie and a loss.
	return []reader{
		{"battles", scoreBattles, 0.625, []file{table("model_a,model_b,winner",
			"café,tea,model_a", "tea,café,model_b", "café,tea,tie", "café,tea,model_b")}},
	}
}

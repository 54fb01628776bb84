package readertest

import (
	"math"
	"slices"
	"strings"
	"testing"

	"evalnb/evallib/agreement"
	"evalnb/internal/testenv"
)

func withLastFile(t *testing.T, name, content string) (r reader, paths []string) {
	t.Helper()
	all := readers()
	r = all[slices.IndexFunc(all, func(r reader) bool { return r.name == name })]
	for _, f := range r.files[:len(r.files)-1] {
		paths = append(paths, testenv.WriteFile(t, "input.txt", f.clean()))
	}
	return r, append(paths, testenv.WriteFile(t, "input.txt", content))
}

func TestTheColumnsThatWereMeantAreRead(t *testing.T) {
	const parse = "1,José,2,nsubj,2,nsubj\n2,left,0,root,0,root\n3,home,2,obj,1,obj\n"
	const ratings = "1,a,thé,thé\n2,b,tea,thé\n3,c,tea,NA\n4,d,tea,tea\n"
	for _, c := range []struct{ reader, content, warning string }{
		{"CoNLL table", "id,form,head,deprel,pred_head,pred_deprel\n" + parse, `"head" is ignored`},
		{"CoNLL table", "id,form,head,deprel,head2,deprel2\n1,José,2,nsubj,2,x\n2,left,0,root,0,x\n3,home,1,obj,2,x\n", `"head2" is ignored`},
		{"ner table", "token,pred,conf,label\nJosé,B-PER,0.9,B-PER\nleft,O,0.8,O\nfor,O,0.9,O\nÉvora,O,0.5,B-LOC\n", ""},
		{"ner table", "token,predTag,trueTag\nJosé,B-PER,B-PER\nleft,O,O\nfor,O,O\nÉvora,O,B-LOC\n", ""},
		{"ner joint", "token gold crf bert\nJosé B-PER B-PER B-PER\nleft O O O\nÉvora B-LOC O O\n", `not from "crf"`},
		{"ner joint", "token human model\nJosé B-PER B-PER\nleft O O\nÉvora B-LOC O\n", ""},
		{"ner joint", "token pred gold\nJosé PER PER\nleft O O\nÉvora O LOC\n", ""},
		{"retrieval table", "qid,docid,score,pred_score\n1,café,1,0.1\n1,tea,0,0.5\n2,milk,2,0.9\n", "pred_score"},
		{"qa", "question,answer,prediction\nq1,José Sá,Ann\nq1,José Sá,José Sá\nq2,Rome,Rome\n", `ignore 1 column ("answer")`},
		{"qa", ",question,model,answer\n0,q1,t5,['Ann']\n1,q1,t5,['José Sá']\n2,q2,t5,Rome\n", `ignore 1 column ("model")`},
		{"temporal", "document,first,relation,second,predicted\nd1,café,before,walk,before\nd2,eat,before,sleep,after\n", ""},
		{"extraction", "message,template,slot,value,pred_value\nm1,1,company,Café Sá,Café Sá\nm1,1,post,chair,clerk\n", ""},
		{"ratings wide", "id,sentence,josé,bob\n" + ratings, ""},
		{"ratings wide", ",tweet_id,josé,bob\n" + ratings, ""},
		{"ratings wide", "item,josé_label,josé_confidence,bob_label\na,thé,1,thé\nb,tea,2,thé\nd,tea,2,tea\n", ""},
		{"ratings long", "id,tweet_id,coder,label\n1,a,josé,x\n2,a,bob,x\n3,b,josé,x\n4,b,bob,y\n5,d,josé,y\n6,d,bob,y\n", ""},
		{"ratings long", "id,item_id,user,label\n1,a,josé,x\n2,a,bob,x\n3,b,josé,x\n4,b,bob,y\n5,d,josé,y\n6,d,bob,y\n", ""},
		{"units", "category,coder,label,start,length,text_id\nname,ann,café,2,3,t1\nname,bob,café,3,4,t1\n", "text_id is ignored"},
	} {
		r, paths := withLastFile(t, c.reader, c.content)
		if got := r.score(inputs{paths: paths}); got.err != nil || math.Abs(got.value-r.want) > 1e-12 || !strings.Contains(strings.Join(got.warnings, "\n"), c.warning) {
			t.Errorf("%s %q: got %v; want %v and the warning %q", c.reader, c.content, got, r.want, c.warning)
		}
	}
}

func TestColumnsThatCantBeToldAreRefused(t *testing.T) {
	for _, c := range []struct{ reader, content, cause string }{
		{"collocation", "w1,w2,p_value\nblack,café,0.01\nthe,tea,0.9\na,cup,0.5\n", `"rank" if its lowest values are the best`},
		{"alignment table", ",0,1,2\n0,1,1,1\n1,2,1,2\n", "columns without names"},
		{"qa", "question,answer\nq1,\"['Ann', 'Bo']\"\n", "is a list"},
		{"ratings long", "annotation_id,annotator,id,seconds,mood\n1,ann,a,3,x\n2,bob,a,4,x\n", "which column is the label"},
	} {
		r, paths := withLastFile(t, c.reader, c.content)
		if got := r.score(inputs{paths: paths}); got.err == nil || !strings.Contains(got.err.Error(), c.cause) {
			t.Errorf("%q: got %v; want an error with %q", c.content, got, c.cause)
		}
	}
}

func TestSummariesAmongRatingsGetAWarning(t *testing.T) {
	for text, name := range map[string]string{
		"item,ann,bob,gold_label\n1,a,b,a\n2,b,b,b\n":                "gold_label counts as a coder",
		"item,ann,bob\n1,1,2\n2,3,3\nAvg,2,2.5\nStd. Dev.,1.4,0.7\n": `"Avg" was read as an item`,
	} {
		if ratings, err := agreement.ReadRatings(strings.NewReader(text)); err != nil || !strings.Contains(strings.Join(ratings.Warnings(), "\n"), name) {
			t.Errorf("%q: got %v, %v; want a warning with %q", text, ratings, err, name)
		}
	}
}

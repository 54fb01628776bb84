package classification_test

import (
	"strings"
	"testing"

	"evalnb/evallib/classification"
)

func TestWhichColumnsAreRead(t *testing.T) {
	const gold = "id,label\n1,a\n2,b\n3,a\n4,b\n"
	const carried = "\n1,a,b\n2,b,b\n3,a,a\n4,b,a\n"
	for _, c := range []struct {
		gold, system string
		accuracy     float64
		warning      string
	}{
		{gold, "id,label,pred_label" + carried, 0.5, ""},
		{gold, "id,actual,predictedClass" + carried, 0.5, ""},
		{gold, "id,label,output" + carried, 0.5, ""},
		{gold, "id,expected_output,actual_output" + carried, 0.5, ""},
		{"id,gold_output,model_output" + carried, "id,gold_output,model_output" + carried + "\n", 0.5, ""},
		{gold, "id,output,predicted_output" + carried, 0.5, `not from column 2, "output"`},
		{gold, "id,baseline_pred,model_pred" + carried, 1, "not from column 3"},
		{gold, "id,raw_output,label,prediction_time\n1,It is a,a,3\n2,b!,b,4\n3,b,b,5\n4,a?,a,6\n", 0.5, ""},
		{"id,label,is_gold\n1,0,1\n2,1,1\n", "id,pred_proba,pred_label\n1,0.1,0\n2,0.9,1\n", 1, "not from column 3"},
		{"id,sentiment,prediction" + carried, "id,gold,bert" + carried, 0.5, ""},
		{gold, "id,label,bert" + carried, 1, `not from column 3, "bert"`},
		{gold, "id,label,label" + carried, 1, "not from column 3"},
		{gold, "id,category,mood\n1,a,x\n2,b,x\n3,a,y\n4,b,y\n", 1, `not from column 3, "mood"`},
		{gold, "id,label,topic,pred_prob\n1,a,x,0.9\n2,b,x,0.8\n3,a,y,0.7\n4,b,y,0.6\n", 1, ""},
		{",topic,label\n1,sport,a\n2,sport,b\n", ",topic,label\n2,sport,b\n1,sport,a\n", 1, ""},
		{",tweet_id,label\n0,t1,a\n1,t2,b\n", ",tweet_id,label\n0,t2,b\n1,t1,a\n", 1, ""},
		{"index,pairID,label\n0,t1,a\n1,t2,b\n", "index,pairID,label\n0,t2,b\n1,t1,a\n", 1, ""},
		{",text,label\n0,so good,a\n1,so bad,b\n", ",text,label\n0,so bad,b\n1,so good,a\n", 0, "paired with another text"},
		{"text,label,pred\nso good,a,a\nso bad,b,b\n", "text,label,pred\nso bad,b,b\nso good,a,a\n", 0, "paired with another text"},
		{"text,label\nso good,a\nso bad,b\n", "text,label\nso bad,b\nso good,a\n", 1, ""},
		{"t1,system\nt2,user\nt3,system\nt4,user\n", "t1,\nt2,user\nt3,system\nt4,user\n", 0.75, ""},
		{"0,1\n5,0\n6,1\n7,0\n", "0,1\n5,0\n6,1\n7,0\n", 1, "the header that pandas gives"},
	} {
		gold, goldErr := classification.ReadGold(strings.NewReader(c.gold))
		system, err := classification.ReadSystem("s", strings.NewReader(c.system))
		if goldErr != nil || err != nil {
			t.Fatal(c.system, goldErr, err)
		}
		res, err := classification.Evaluate(gold, []*classification.System{system}, "accuracy")
		if err != nil {
			t.Fatal(c.system, err)
		}
		warnings := strings.Join(res.Warnings(), "\n")
		if res.Value("s", "accuracy") != c.accuracy || !strings.Contains(warnings, c.warning) || c.warning == "" && warnings != "" {
			t.Errorf("%q: got %v; want %v and the warning %q", c.system, res, c.accuracy, c.warning)
		}
	}
}

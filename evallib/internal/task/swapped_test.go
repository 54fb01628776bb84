package task

import "testing"

func TestNamesOfSwappedFiles(t *testing.T) {
	for _, pair := range [][2]string{
		{"gold.conll", "bert.conll"}, {"test.gold.txt", "crf.txt"}, {"sample.gld", "sample.tst"}, {"a.key", "a.response"},
		{"test.csv", "bert_predictions.csv"}, {"gold/test.txt", "output/test.txt"}, {"qrels.txt.gz", "bm25.gz"},
	} {
		if gold, system := pair[0], pair[1]; namesLookSwapped(gold, system) || !namesLookSwapped(system, gold) {
			t.Errorf("%s is the gold and %s the system, but their names weren't read so", gold, system)
		}
	}
	for _, pair := range [][2]string{
		{"en-test.conllu", "gold-tags.conllu"}, {"gold.txt", "second-gold.txt"}, {"a.txt", "b.txt"},
		{"gold/ann.txt", "bob.gold"}, {"test.txt", "pred-on-gold.txt"}, {"test.txt", "ref.txt"},
	} {
		if namesLookSwapped(pair[0], pair[1]) {
			t.Errorf("%s as the gold and %s as a system were taken for swapped", pair[0], pair[1])
		}
	}
}

package generation

import (
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/generation/internal/ngram"
	"evalnb/evallib/generation/internal/porter"
	"evalnb/evallib/generation/internal/tokenize"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/view"
)

// rouge is one of the ROUGE measures (Lin 2004). Each segment gets a precision, a recall and their F
// against the reference with the highest F, and these are averaged.
type rouge struct {
	Scorer
	kind rougeKind
}

// A rougeKind is what follows "rouge" in a measure's name.
type rougeKind string

const (
	rouge1    rougeKind = "1"
	rouge2    rougeKind = "2"
	rougeL    rougeKind = "L"
	rougeLsum rougeKind = "Lsum"
)

// order is the length of the n-grams that are counted.
func (k rougeKind) order() int {
	if k == rouge2 {
		return 2
	}
	return 1
}

func (r rouge) counts() []string {
	name := "rouge" + string(r.kind)
	return []string{name, name + "_precision", name + "_recall"}
}

func (r rouge) measures() task.Catalog {
	of := map[rougeKind]string{
		rouge1: "words", rouge2: "pairs of words", rougeL: "the longest common subsequence of words",
		rougeLsum: "the longest common subsequences of all pairs of sentences, each on its own line",
	}[r.kind]
	name, precision, recall := r.counts()[0], r.counts()[1], r.counts()[2]
	return task.Catalog{
		task.Proportion(name, "F1 of "+of+", averaged over segments", evallib.Mean(name), "rouge-"+string(r.kind),
			name+"_f1"),
		task.Proportion(precision, "the share of the output that "+name+" matches", evallib.Mean(precision)),
		task.Proportion(recall, "the share of the reference that "+name+" matches", evallib.Mean(recall)),
	}
}

func (r rouge) keepsOnlyASCII() bool { return r.Tokenizer == "13a" }

func (r rouge) signature(string) string {
	signature := fmt.Sprintf("case:lc|tok:%s|stem:%s",
		either(r.keepsOnlyASCII(), "rouge_score", r.Tokenizer), either(r.Stem, "yes", "no"))
	if len(r.SentenceBreaks) > 0 {
		signature += "|breaks:" + strings.Join(r.SentenceBreaks, ",")
	}
	return signature
}

// split appends the tokens of a text, and gives where each of its sentences ends among them.
func (r rouge) split(tokens []string, ends []int, text string) ([]string, []int) {
	for _, mark := range r.SentenceBreaks {
		text = strings.ReplaceAll(text, mark, "\n")
	}
	split := tokenize.Alphanumeric
	if !r.keepsOnlyASCII() {
		split = tokenize.WordsOnly(tokenizers[r.Tokenizer])
	}
	for sentence := range strings.SplitSeq(tokenize.Lower(text), "\n") {
		before := len(tokens)
		if tokens = split(tokens, sentence); len(tokens) > before {
			ends = append(ends, len(tokens))
		}
	}
	const longestUnstemmed = 3
	for i := 0; r.Stem && i < len(tokens); i++ {
		if len(tokens[i]) > longestUnstemmed && isASCII(tokens[i]) {
			tokens[i] = porter.Stem(tokens[i])
		}
	}
	return tokens, ends
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > '~' })
}

// A rougeText is the numbers of a text's tokens, and where its sentences end.
type rougeText struct {
	tokens []int32
	ends   []int
}

// texts tokenises a segment once for all the ROUGE measures.
func (r rouge) texts(w *workspace, referenceTexts []string, outputText string) ([]rougeText, rougeText) {
	if len(w.rougeTexts) == 0 {
		w.vocabulary.Reset()
		w.rougeTexts = resized(w.rougeTexts, 1+len(referenceTexts))
		for i := range w.rougeTexts {
			text, t := outputText, &w.rougeTexts[i]
			if i > 0 {
				text = referenceTexts[i-1]
			}
			w.tokens, t.ends = r.split(w.tokens[:0], t.ends[:0], text)
			t.tokens = w.vocabulary.Tokens(t.tokens[:0], w.tokens)
		}
		w.rougeSymbols = w.vocabulary.Size()
	}
	return w.rougeTexts[1:], w.rougeTexts[0]
}

func (r rouge) count(w *workspace, references []string, output string, row []float64) error {
	_, err := r.countBest(w, references, output, row)
	return err
}

func (r rouge) countBest(w *workspace, referenceTexts []string, outputText string, row []float64) (int, error) {
	best := 0
	references, output := r.texts(w, referenceTexts, outputText)
	for i, reference := range references {
		hits, err := r.hits(w, reference, output)
		if err != nil {
			return 0, err
		}
		var f, precision, recall float64
		if hits > 0 {
			precision = float64(hits) / float64(ngram.Total(len(output.tokens), r.kind.order()))
			recall = float64(hits) / float64(ngram.Total(len(reference.tokens), r.kind.order()))
			f = 2 * precision * recall / (precision + recall)
		}
		if i == 0 || f > row[0] {
			best, row[0], row[1], row[2] = i, f, precision, recall
		}
	}
	return best, nil
}

func (r rouge) hits(w *workspace, reference, output rougeText) (int, error) {
	if r.kind == rouge1 || r.kind == rouge2 {
		var matches [2]int
		w.matcher.Match(matches[:r.kind.order()], output.tokens, reference.tokens)
		return matches[r.kind.order()-1], nil
	}
	if err := w.checkLength("rouge"+string(r.kind), "word", reference.tokens, output.tokens); err != nil {
		return 0, err
	}
	if r.kind == rougeL || len(reference.ends) == 1 && len(output.ends) == 1 {
		return w.finder.Length(reference.tokens, output.tokens, w.rougeSymbols), nil
	}
	if int64(len(reference.ends))*int64(len(output.ends)) > w.mostPairs {
		return 0, fmt.Errorf("for rougeLsum, %d by %d sentences are more pairs than %v; cut it into shorter segments",
			len(reference.ends), len(output.ends), pairLimit)
	}
	return w.unionHits(reference, output), nil
}

// unionHits marks in w.union the reference's tokens that lie in the longest common subsequence of their sentence with
// any of the output's, and counts them. A word counts no more often than the output has it.
func (w *workspace) unionHits(reference, output rougeText) (hits int) {
	w.union = resized(w.union, len(reference.tokens))
	clear(w.union)
	start := 0
	for _, end := range reference.ends {
		from := 0
		for _, to := range output.ends {
			w.finder.Trace(reference.tokens[start:end], output.tokens[from:to], w.rougeSymbols,
				func(i, _ int) { w.union[start+i] = true })
			from = to
		}
		start = end
	}
	w.unused = resized(w.unused, w.rougeSymbols)
	clear(w.unused)
	for _, token := range output.tokens {
		w.unused[token]++
	}
	for i, token := range reference.tokens {
		if w.union[i] = w.union[i] && w.unused[token] > 0; w.union[i] {
			w.unused[token]--
			hits++
		}
	}
	return hits
}

func (r rouge) doubts(side traits) (all []diag.Diagnostic) {
	keepsPhrases := r.Tokenizer == "intl" || r.Tokenizer == "none" || r.Tokenizer == "zh" && !side.isChinese()
	switch {
	case r.keepsOnlyASCII() && side.isBeyondASCII():
		all = append(all, diag.Warnf(diag.Setting,
			`has letters beyond a to z, which ROUGE's default tokenizer throws away; `+
				`use %s`, using("Tokenizer", "unicode")))
	case keepsPhrases && side.isUnspaced() && !side.isSegmented():
		all = append(all, diag.Warnf(diag.Setting,
			`is in %s, so what ROUGE takes for words are whole phrases; use %s`,
			side.script(), using("Tokenizer", "unicode")))
	}
	isUnbroken := side.withLineBreaks == 0 && len(r.SentenceBreaks) == 0
	isStated := func(tag string) bool { return slices.Contains(r.SentenceBreaks, tag) }
	unstated := slices.DeleteFunc(slices.Clone(side.sentenceTags), isStated)
	switch {
	case len(unstated) > 0:
		all = append(all, diag.Warnf(diag.Setting,
			"has %s between sentences, which ROUGE counts as a word; use %s",
			unstated[0], using("SentenceBreaks", side.sentenceTags)))
	case r.kind == rougeLsum && isUnbroken && 2*side.withSeveralSentences > side.texts:
		all = append(all, diag.Warnf(diag.Setting,
			"has no line breaks between its sentences, so rougeLsum takes each text for one sentence, as rougeL does; "+
				"put them in, or name their mark in the Scorer's SentenceBreaks"))
	}
	return all
}

func (r rouge) explain(page *view.Page, w *workspace, referenceTexts []string, outputText string) {
	row := make([]float64, len(r.counts()))
	best, err := r.countBest(w, referenceTexts, outputText, row)
	if err != nil {
		page.Paragraph(err.Error())
		return
	}
	page.Heading(fmt.Sprintf("ROUGE-%s %.4f: precision %.4f, recall %.4f", r.kind, row[0], row[1], row[2]))
	references, output := r.texts(w, referenceTexts, outputText)
	inReference, inOutput := r.marks(w, references[best], output)
	words, _ := r.split(nil, nil, referenceTexts[best])
	addMatches(page, referenceLabel(best, len(references)), spaced(words), inReference, 1)
	words, _ = r.split(nil, nil, outputText)
	addMatches(page, "output", spaced(words), inOutput, 1)
}

// marks is 1 for each token that is part of a hit.
func (r rouge) marks(w *workspace, reference, output rougeText) (inReference, inOutput []int) {
	inReference, inOutput = make([]int, len(reference.tokens)), make([]int, len(output.tokens))
	switch r.kind {
	case rougeL:
		w.finder.Trace(reference.tokens, output.tokens, w.rougeSymbols,
			func(i, j int) { inReference[i], inOutput[j] = 1, 1 })
	case rougeLsum:
		w.unionHits(reference, output)
		var hits []int32
		for i, isHit := range w.union {
			if isHit {
				inReference[i] = 1
				hits = append(hits, reference.tokens[i])
			}
		}
		inOutput = ngram.Longest(output.tokens, 1, hits)
	default:
		order := r.kind.order()
		for i, length := range ngram.Longest(reference.tokens, order, output.tokens) {
			inReference[i] = length / order
		}
		for j, length := range ngram.Longest(output.tokens, order, reference.tokens) {
			inOutput[j] = length / order
		}
	}
	return inReference, inOutput
}

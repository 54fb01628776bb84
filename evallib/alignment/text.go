package alignment

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
)

// WithText gives a copy of the gold that knows the two texts, a sentence in each string.
// Explain then shows the words, and the char_ measures can weigh sentences by their length.
func (g *Gold) WithText(source, target []string) (*Gold, error) {
	var texts [2][][]string
	for side, sentences := range [][]string{source, target} {
		texts[side] = [][]string{make([]string, len(sentences))}
		for i, sentence := range sentences {
			texts[side][0][i] = textfile.Composed(sentence)
		}
	}
	return g.withTexts(texts, nil)
}

// WithTextFiles is [Gold.WithText] for files with a sentence on each line. Name the source and
// the target, or one file whose lines are "source ||| target". For several documents, give two patterns:
//
//	gold = gold.WithTextFiles("test?.de", "test?.fr")
func (g *Gold) WithTextFiles(patterns ...string) (*Gold, error) {
	if len(patterns) != 1 && len(patterns) != 2 {
		return nil, errors.New(`name the source and the target, or one file whose lines are "source ||| target"`)
	}
	var texts [2][][]string
	var sources []textfile.Source
	for side, pattern := range patterns {
		files, err := textfile.SystemFiles(pattern)
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			var left, right []string
			source, err := textfile.Load(file.Path, func(f *textfile.File) error {
				for f.Scan() {
					line, translation, both := f.Text(), "", true
					if len(patterns) == 1 && !textfile.IsBlank(f.Bytes()) {
						line, translation, both = strings.Cut(line, "|||")
					}
					if !both {
						return f.Errorf(f.Line(), "there is no ||| between source and target; if they are in two files, name both")
					}
					left, right = append(left, line), append(right, translation)
				}
				return nil
			})
			if err != nil {
				return nil, err
			}
			if sources, texts[side] = append(sources, source), append(texts[side], left); len(patterns) == 1 {
				texts[targetSide] = append(texts[targetSide], right)
			}
		}
	}
	return g.withTexts(texts, sources)
}

// withTexts takes the sentences by side and document.
func (g *Gold) withTexts(texts [2][][]string, sources []textfile.Source) (*Gold, error) {
	if g == nil || g.isEmpty() {
		return nil, errors.New("the gold standard is nil or empty; load it first")
	}
	c := g.corpus
	c.pairs, c.documents, c.texts = slices.Clone(c.pairs), slices.Clone(c.documents), sources
	for side, documents := range texts {
		if want := max(len(c.documents), 1); len(documents) != want {
			return nil, fmt.Errorf("the %s text has %s, and the gold has %d", sideName(side), names.Count(len(documents), "document"), want)
		}
		for i := range c.documents {
			c.documents[i].sentences[side] = documents[i]
		}
		if err := c.setWords(side, documents[0]); err != nil {
			return nil, err
		}
	}
	return &Gold{c}, nil
}

func (c *corpus) setWords(side int, sentences []string) error {
	if c.pairs == nil {
		return nil
	}
	for len(sentences) > len(c.pairs) && strings.TrimSpace(sentences[len(sentences)-1]) == "" {
		sentences = sentences[:len(sentences)-1]
	}
	for i := range c.pairs {
		p, at := &c.pairs[i], i
		if c.numbered && len(sentences) != len(c.pairs) {
			at = p.number - 1
		}
		switch {
		case at >= len(sentences) && len(p.all) == 0:
		case at < 0 || at >= len(sentences) || !c.numbered && len(sentences) > len(c.pairs):
			return fmt.Errorf("the %s text has %s, and the gold aligns %d; every line is a sentence, even a blank one, a title or a comment", sideName(side), names.Count(len(sentences), "sentence"), len(c.pairs))
		default:
			p.words[side] = strings.Fields(withoutSentenceTags(sentences[at]))
		}
	}
	return nil
}

// withoutSentenceTags drops the <s snum=0001> and </s> of the NAACL workshop's texts.
func withoutSentenceTags(line string) string {
	if strings.HasPrefix(line, "<s snum=") {
		_, line, _ = strings.Cut(line, ">")
		line = strings.TrimSuffix(strings.TrimSpace(line), "</s>")
	}
	return line
}

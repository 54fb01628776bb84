package tree

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// Read reads the trees of one input. name is the system's, or "" for the gold.
func Read(name string, open task.Opener) (b *Bank, err error) {
	b = &Bank{Name: name}
	b.Source, err = open(b.read)
	return b, err
}

// New reads one tree from each string. An empty one is a failed parse.
func New(name string, trees []string) (*Bank, error) {
	role := cmp.Or(name, "gold")
	if len(trees) == 0 {
		return nil, fmt.Errorf("%s: there is no tree", role)
	}
	var text strings.Builder
	oneLine := strings.NewReplacer("\n", " ", "\r", " ")
	for i, t := range trees {
		t = strings.TrimSpace(oneLine.Replace(textfile.Composed(t)))
		if t != "" && t[0] != '(' && t[0] != '[' {
			return nil, fmt.Errorf("%s, tree %d: %s doesn't begin with a bracket", role, i+1, textfile.Excerpt(t))
		}
		text.WriteString(cmp.Or(t, failedParse) + "\n")
	}
	b := &Bank{Name: name, text: text.String()}
	err := b.guessAndParse(func(line int, format string, args ...any) error {
		return fmt.Errorf("%s, tree %d: %w", role, max(line, 1), fmt.Errorf(format, args...))
	})
	if err == nil && len(b.Trees) != len(trees) {
		err = fmt.Errorf("%s: a tree's brackets don't balance", role)
	}
	return b, err
}

type errorMaker func(line int, format string, args ...any) error

func (b *Bank) read(f *textfile.File) (err error) {
	if b.text, err = f.ReadAll(); err != nil {
		return err
	}
	b.text = f.UnderTitle(b.text, func(line string) bool { return isFailedParse(line) || strings.HasPrefix(line, "*x*") })
	if err := b.guessAndParse(f.Errorf); err != nil {
		return err
	}
	f.DescribeNotation(b.Notation.String(), []string{"tree", "line", "words"}, len(b.Trees), func(i int) []string {
		return []string{strconv.Itoa(i + 1), strconv.Itoa(b.Trees[i].Line), strings.Join(b.Spoken(i), " ")}
	})
	return nil
}

// guessAndParse tries the usual notation first, so that a treebank is read in one pass.
func (b *Bank) guessAndParse(errorf errorMaker) error {
	err := b.parse(Tagged, errorf)
	var bare bareWordError
	switch {
	case errors.As(err, &bare):
		if err := b.parse(Untagged, errorf); err != nil {
			return err
		}
		if b.mostlyTagged() {
			return errorf(bare.line, "the word %s has no tag of its own, though most words do; write (TAG word), with _ for a space", textfile.Excerpt(bare.word))
		}
	case err != nil:
		return err
	case b.tagsLookLikePhrases():
		return b.parse(Untagged, errorf)
	case openingBracket(b.text) == '(':
		return nil
	}
	if !b.labelsLookLikeLabels() {
		return b.parse(Unlabelled, errorf)
	}
	return nil
}

// tagsLookLikePhrases tells that [S [NP Ann] [VP left]] has no tags. NP and PP alone don't: some tag sets have them.
func (b *Bank) tagsLookLikePhrases() bool {
	const sample = 100
	hasVP := false
	for _, t := range b.Trees[:min(sample, len(b.Trees))] {
		for _, w := range t.Words {
			switch tag := b.Labels[w.Tag]; tag {
			case "NP", "VP", "PP", "AP", "ADJP", "ADVP", "S":
				hasVP = hasVP || tag == "VP"
			default:
				return false
			}
		}
	}
	return hasVP
}

// mostlyTagged tells a tagged file with a slip in it from an untagged one.
func (b *Bank) mostlyTagged() bool {
	const fewest = 20
	alone := 0
	for _, t := range b.Trees {
		for _, w := range t.Words {
			if w.Parent != None && t.Phrases[w.Parent].End-t.Phrases[w.Parent].Start == 1 {
				alone++
			}
		}
	}
	return alone >= fewest && alone*10 >= b.WordCount()*9
}

// labelsLookLikeLabels reports whether most brackets begin with something like NP or N1, and not like "the".
func (b *Bank) labelsLookLikeLabels() bool {
	votes := 0
	vote := func(l Label) {
		label := b.Labels[l]
		capitalisedWord := len(label) > 2 && label[1:] == strings.ToLower(label[1:]) && label[2] >= 'a'
		if label != "" && label[0] >= 'A' && label[0] <= 'Z' && !capitalisedWord {
			votes++
		} else {
			votes--
		}
	}
	for _, t := range b.Trees {
		for _, p := range t.Phrases {
			if p.Start < p.End && (p.Parent != None || p.Label != 0) {
				vote(p.Label)
			}
		}
		for _, w := range t.Words {
			if w.Tag != 0 {
				vote(w.Tag)
			}
		}
	}
	return votes > 0 || b.WordCount() == 0
}

// As gives the same text read in another notation.
func (b *Bank) As(n Notation) (*Bank, error) {
	if n == b.Notation {
		return b, nil
	}
	place := cmp.Or(b.Source.Path, b.Name, "gold")
	errorf := func(line int, format string, args ...any) error {
		return fmt.Errorf("%s:%d: %w", place, line, fmt.Errorf(format, args...))
	}
	other := &Bank{Name: b.Name, Source: b.Source, text: b.text}
	err := other.parse(n, errorf)
	if bare := (bareWordError{}); errors.As(err, &bare) {
		err = errorf(bare.line, "%w", bare)
	}
	return other, err
}

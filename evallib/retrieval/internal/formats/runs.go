package formats

import (
	"slices"

	"evalnb/evallib/internal/tabular"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/retrieval/internal/lists"
)

// ReadRun reads a run. One that has only ranks, or distances, gets their negatives as scores.
func ReadRun(f *textfile.File) (*lists.Set, error) {
	t, err := tabular.Open(f, runSpec(f))
	if err != nil {
		return nil, err
	}
	if t.IsStated(distanceRole) {
		settleMaps(t, distanceRole)
	} else {
		settleMaps(t, scoreRole)
	}
	if err := checkRun(t); err != nil {
		return nil, err
	}
	role := chooseOrder(t)
	l := newLayout(t, role)
	set, steps, err := l.read()
	switch {
	case err != nil:
		return nil, err
	case l.value >= 0 && mayMapToRanks(t, set):
		f.Doubtf(0, "each topic's values count its documents, as ranks do, but were read as scores, highest first; "+
			"to be sure of it use %s, and if they are ranks, %s",
			t.Cures(scoreRole, t.Column(role)), t.Cures(distanceRole, t.Column(role)))
		return set, nil
	case l.value >= 0:
		warnOfOrder(t, role, steps)
		return set, nil
	}
	return set, checkRanks(t, set, steps)
}

// mayMapToRanks is true of maps such as {"d2": 2, "d1": 1, "d3": 3} whose heading doesn't say what the values are.
func mayMapToRanks(t *tabular.Table, set *lists.Set) bool {
	documents := t.Column(documentRole)
	if statesOrder(t) || !holdsMaps(t, documents) || textfile.WordsOf(documents.Heading).Has("score scores") {
		return false
	}
	longest := 0
	for topic := range set.Topics {
		list := set.At(topic)
		n := list.Len()
		longest = max(longest, n)
		for i := range n {
			lowest := list.Value(n - 1)
			if (lowest != 0 && lowest != 1) || list.Value(i) != lowest+float64(n-1-i) {
				return false
			}
		}
	}
	return longest >= 3
}

func statesOrder(t *tabular.Table) bool {
	return t.IsStated(scoreRole) || t.IsStated(rankRole) || t.IsStated(distanceRole)
}

// checkRun refuses a file that doesn't show how its documents are ordered.
func checkRun(t *tabular.Table) error {
	f, line, rank := t.File(), t.Rows[0].Line, t.Column(rankRole)
	if err := checkIDs(t); err != nil {
		return err
	}
	distance, documents := t.Find("distance", "dist", "cost", "loss", "distances"), t.Column(documentRole)
	isLowestFirst := documents.At == distance.At || documents.At == t.Find("ranks", "positions").At
	switch {
	case isLowestFirst && !statesOrder(t) && holdsMaps(t, documents):
		return f.Errorf(line, "documents are ranked by a score, highest first; if the lowest in %v is best, use %s",
			documents, t.Cures(distanceRole, documents))
	case t.Column(scoreRole).Found() && t.IsStated(scoreRole) && t.IsStated(distanceRole):
		return f.Errorf(0, "the Loader has both a Score and a Distance; state one")
	case statesOrder(t) || t.Column(scoreRole).Found():
		return nil
	case rank.Found() && isNameless(t) && stepsWithinTopics(t.Rows, rank.At)&^stepsLevel == stepsDown:
		return f.Errorf(line, "the last column holds whole numbers that fall, which may be ranks or scores; use %s",
			ranksOrScores(t))
	case rank.Found() || holdsLists(t):
		return nil
	case distance.Found():
		return f.Errorf(t.Header.Line, "documents are ranked by a score, highest first; to negate the distances, use %s",
			t.Cures(distanceRole, distance))
	case isNameless(t) && t.Width == 4:
		return f.Errorf(line, `this looks like judgments, with 4 fields, not like a run `+
			`("topic Q0 document rank score tag"); %s If the last column holds scores, use %s`,
			swapped, t.With(scoreRole, "4"))
	case len(t.Spare()) > 0:
		return lacksValues(t, scoreRole, "if each topic's documents are listed from best to worst")
	}
	return f.Errorf(line, "there is no column of scores or ranks; "+
		"if each topic's documents are listed from best to worst, use %s", t.With(scoreRole, textfile.None))
}

func ranksOrScores(t *tabular.Table) string {
	return t.Cures(rankRole, t.Column(rankRole)) + " or " + t.Cures(scoreRole, t.Column(rankRole))
}

// chooseOrder gives the role of the values that order the documents. What was stated wins over what was found.
func chooseOrder(t *tabular.Table) (role string) {
	switch {
	case t.IsStated(scoreRole) && !t.IsStated(distanceRole):
	case t.Column(distanceRole).Found():
		t.Assign(scoreRole)
		return distanceRole
	case t.IsStated(rankRole) && t.Column(rankRole).Found():
		t.Assign(scoreRole)
	case t.Column(scoreRole).Found():
		// A reranker's file may carry BEIR's grade along as "score", but beside ranks that column is a run's own.
		if plain := t.Find("score"); plain.Found() && t.Column(rankRole).Found() {
			t.Assign(scoreRole, plain)
		}
		doubtOtherScores(t)
	}
	return scoreRole
}

func doubtOtherScores(t *tabular.Table) {
	rivals := slices.DeleteFunc(t.Spare(), func(c tabular.Column) bool {
		isNamedSo := textfile.WordsOf(c.Heading).Has("score scores sim similarity logit prob probability pred prediction")
		return !isNamedSo || 2*c.Share(textfile.IsNumber) <= 1
	})
	if len(rivals) > 0 {
		t.File().Doubtf(t.Header.Line, "documents are ranked by %v, and not by %v; for other scores, use %s",
			t.Column(scoreRole), rivals[0], t.Cures(scoreRole, rivals...))
	}
}

// checkRanks is for a run without scores.
func checkRanks(t *tabular.Table, set *lists.Set, steps lists.Steps) error {
	f, rank := t.File(), t.Column(rankRole)
	switch {
	case steps.Tied > 0 && !rank.Found():
		return f.Errorf(0, "topic %s has two lists of documents; remove one", steps.TiedTopic)
	case steps.Tied > 0:
		return f.Errorf(0, "%v was read as ranks, but topic %s has one twice; if these are judgments, load them with "+
			"LoadGold, and if they are scores, use %s", rank, steps.TiedTopic,
			f.Call.With(textfile.Settings{rankRole: "", scoreRole: rank.Name()}))
	case isNameless(t) && !statesOrder(t) && !startsAtTheTop(set):
		return f.Errorf(0, "the last column holds whole numbers that don't start at 1, which may be ranks or scores; use %s",
			ranksOrScores(t))
	}
	return nil
}

// startsAtTheTop reports whether most topics of a run of ranks have a rank 0 or 1.
func startsAtTheTop(set *lists.Set) bool {
	topics := 0
	for t := range set.Topics {
		if set.At(t).Value(0) >= -1 {
			topics++
		}
	}
	return 2*topics > len(set.Topics)
}

// warnOfOrder finds scores that don't order the documents as the file does.
func warnOfOrder(t *tabular.Table, role string, steps lists.Steps) {
	const manySteps = 8
	f, falling := t.File(), steps.Along+steps.Against+steps.Other
	reversed := t.Cures(distanceRole, t.Column(role))
	ranks := "the rank column"
	if !t.Column(rankRole).Found() {
		ranks = "the order of the lists"
	}
	switch {
	case falling == 0 && steps.Tied > 0:
		f.Warnf(0, "every topic's scores are all equal, so documents are ordered by their ids alone")
	case t.IsStated(role):
	case steps.Against > steps.Along:
		f.Doubtf(0, "the scores run against %s; documents are ordered by score, highest first, so if the scores are "+
			"distances, use %s, and to go by %[1]s, %[3]s", ranks, reversed, t.With(scoreRole, textfile.None))
	case steps.Rose == falling && falling >= manySteps && 2*steps.Along < falling:
		f.Doubtf(0, "every topic's scores rise down the file; documents are ordered by score, highest first, "+
			"so if these are distances or ranks, use %s", reversed)
	case steps.Against > 0:
		f.Doubtf(0, "the scores and %s disagree in places (first in topic %s); documents are "+
			"ordered by score, and to go by %[1]s, use %[3]s", ranks, steps.AgainstTopic, t.With(scoreRole, textfile.None))
	}
}

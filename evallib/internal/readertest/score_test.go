package readertest

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing/iotest"

	"evalnb/evallib"
	"evalnb/evallib/agreement"
	"evalnb/evallib/collocation"
	"evalnb/evallib/constituency"
	"evalnb/evallib/ner"
	"evalnb/evallib/preference"
	"evalnb/evallib/retrieval"
)

// inputs are a reader's files. If streamed, they go through its Read functions, where it has them.
type inputs struct {
	paths    []string
	streamed bool
}

// An outcome is all that a user sees.
type outcome struct {
	value    float64
	warnings []string
	err      error
}

type scoreFunc func(inputs) outcome

func open[T any](in inputs, i int, load func(string) (T, error), read func(io.Reader) (T, error)) (T, error) {
	content, err := os.ReadFile(in.paths[i])
	if !in.streamed || read == nil || err != nil {
		return load(in.paths[i])
	}
	return read(iotest.OneByteReader(bytes.NewReader(content)))
}

func scoreBy[Gold, System any](loadGold func(string) (Gold, error), readGold func(io.Reader) (Gold, error),
	loadSystems func(...string) ([]System, error), readSystem func(string, io.Reader) (System, error),
	evaluate func(Gold, []System, ...string) (*evallib.Results, error), measure string,
) scoreFunc {
	var readSystems func(io.Reader) ([]System, error)
	if readSystem != nil {
		readSystems = func(r io.Reader) ([]System, error) {
			system, err := readSystem("input", r)
			return []System{system}, err
		}
	}
	return func(in inputs) outcome {
		gold, err := open(in, 0, loadGold, readGold)
		if err != nil {
			return outcome{err: err}
		}
		systems, err := open(in, 1, func(path string) ([]System, error) { return loadSystems(path) }, readSystems)
		if err != nil {
			return outcome{err: err}
		}
		return firstValue(evaluate(gold, systems, measure))
	}
}

func firstValue(results *evallib.Results, err error) outcome {
	if err != nil {
		return outcome{err: err}
	}
	return outcome{value: results.Value(results.Systems()[0], results.Measures()[0]), warnings: results.Warnings()}
}

// misread stands for a wrong result that the score itself wouldn't show.
const misread = -1

func scoreMatrix(in inputs) outcome {
	results, err := retrieval.LoadScores(in.paths[0], "map")
	if err != nil {
		return outcome{err: err}
	}
	systems := slices.Sorted(slices.Values(results.Systems()))
	if !strings.EqualFold(strings.Join(systems, " "), "café tea") {
		return outcome{value: misread, warnings: results.Warnings()}
	}
	return firstValue(results.Select(systems...), nil)
}

func scoreCounts(in inputs) outcome {
	gold, err := open(in, 0, collocation.LoadGold, collocation.ReadGold)
	if err != nil {
		return outcome{err: err}
	}
	lists, err := collocation.Rank(gold, "dice")
	if err != nil {
		return outcome{err: err}
	}
	return firstValue(collocation.Evaluate(gold, lists, "AP"))
}

func scoreJoint(in inputs) outcome {
	gold, systems, err := ner.LoadJoint(in.paths[0])
	if err != nil {
		return outcome{err: err}
	}
	return firstValue(ner.Evaluate(gold, systems, "f1"))
}

func scoreParameters(in inputs) outcome {
	parameters, err := constituency.LoadParameters(in.paths[0])
	if err != nil {
		return outcome{err: err}
	}
	gold, err := constituency.ReadGold(strings.NewReader(goldTrees))
	if err != nil {
		return outcome{err: err}
	}
	system, err := constituency.ReadSystem("parser", strings.NewReader(strings.ReplaceAll(systemTrees, "(S (NP (PRP", "(X (NP (PRP")))
	if err != nil {
		return outcome{err: err}
	}
	return firstValue(constituency.Scorer{Parameters: parameters}.Evaluate(gold, []*constituency.System{system}, "recall"))
}

func scoreRatings(in inputs) outcome {
	ratings, err := open(in, 0, agreement.LoadRatings, agreement.ReadRatings)
	if err != nil {
		return outcome{err: err}
	}
	coefficient, err := agreement.Pairwise(ratings)
	if err != nil {
		return outcome{err: err}
	}
	got := outcome{value: coefficient.Value, warnings: coefficient.Warnings}
	if len(ratings.Coders()) != 2 {
		got.value = misread
	}
	return got
}

func scoreBattles(in inputs) outcome {
	load := func(path string) (*preference.Battles, error) { return preference.LoadBattles(path) }
	battles, err := open(in, 0, load, preference.ReadBattles)
	if err != nil {
		return outcome{err: err}
	}
	rates, err := preference.WinRates(battles)
	if err != nil {
		return outcome{err: err}
	}
	return outcome{value: rates.Cell(0, "win_rate").Value, warnings: rates.Warnings()}
}

func scoreUnits(in inputs) outcome {
	units, err := open(in, 0, agreement.LoadUnits, agreement.ReadUnits)
	if err != nil {
		return outcome{err: err}
	}
	coefficient, err := agreement.UnitizingAlpha(units, agreement.Continuum{Length: 10}, "café")
	if err != nil {
		return outcome{err: err}
	}
	return outcome{value: coefficient.Observed, warnings: coefficient.Warnings}
}

// newWarnings leaves out as many as the clean files get: their wording has paths and lines, which change.
func (o outcome) newWarnings(clean outcome) []string {
	gist := func(warning string) string { return warning[max(0, len(warning)-30):] }
	return slices.DeleteFunc(slices.Clone(o.warnings), func(warning string) bool {
		return slices.ContainsFunc(clean.warnings, func(old string) bool { return gist(old) == gist(warning) })
	})
}

func (o outcome) String() string {
	if o.err != nil {
		return fmt.Sprint("the error ", o.err)
	}
	return fmt.Sprintf("%v with the warnings %q", o.value, o.warnings)
}

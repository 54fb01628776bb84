package scores

import (
	"cmp"
	"errors"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib"
	"evalnb/evallib/internal/task"
	"evalnb/internal/wording"
)

// A Simulator makes up a benchmark for teaching: questions on passages, which each model gets right or wrong.
// Some questions are hard for all models. A model also understands some passages better than others,
// so its answers on one passage are not independent.
type Simulator struct {
	Items       int // the questions; 500 if unset
	ClusterSize int // the questions on each passage; 1 if unset, which makes all independent
	Seed        uint64
}

// A model answers rightly if a standard normal draw is low enough. These are the shares of that draw's variance.
const (
	shareOfQuestion = 0.5 // the same for all models
	shareOfPassage  = 0.3 // a model's own, and the same for all of a passage's questions
	shareOfLuck     = 1 - shareOfQuestion - shareOfPassage
)

// Simulate gives results with the measure "acc" and the attribute "passage", and a model for each name in
// alphabetical order. Its quality is its accuracy in the long run, so two of equal quality differ only by chance.
//
//	res := scores.Simulator{ClusterSize: 10, Seed: 1}.Simulate(map[string]float64{"small": 0.6, "large": 0.7})
//	significance.Compare(res.Clustered("passage"))
func (s Simulator) Simulate(quality map[string]float64) (*evallib.Results, error) {
	if err := cmp.Or(task.CheckSimulated("Items", s.Items), task.CheckSimulated("ClusterSize", s.ClusterSize)); err != nil {
		return nil, err
	}
	if len(quality) == 0 {
		return nil, errors.New(`give each model a name and a quality, as in map[string]float64{"A": 0.7}`)
	}
	random, size := task.Random(s.Seed, "questions"), cmp.Or(s.ClusterSize, 1)
	ids := make([]string, cmp.Or(s.Items, 500))
	difficulties := make([]float64, len(ids))
	for i := range ids {
		ids[i], difficulties[i] = strconv.Itoa(i+1), random.NormFloat64()
	}
	simulate := func(name string, accuracy float64, random *rand.Rand) (evallib.SystemCounts, error) {
		name, err := task.SystemName(name)
		marks := simulateMarks(difficulties, size, accuracy, random)
		return evallib.SystemCounts{Name: name, Counts: evallib.Counts{"acc": marks}}, err
	}
	systems, err := task.SimulateSystems(quality, s.Seed, simulate)
	if err != nil {
		return nil, err
	}
	passage := task.Attribute{Name: "passage", Value: func(item int) string { return "p" + strconv.Itoa(item/size+1) }}
	return task.Loaded(evallib.Evaluation{
		Task: "scores", ItemName: "question", Items: ids, Systems: systems, Notes: []string{wording.Simulated},
		Measures: []evallib.Measure{{Name: "acc", Unit: evallib.Proportion, Pooling: evallib.Mean("acc")}},
	}, []task.Attribute{passage})
}

// simulateMarks gives 1 for each question that a model gets right, and 0 for the others.
func simulateMarks(difficulties []float64, clusterSize int, accuracy float64, random *rand.Rand) []float64 {
	marks, skill := make([]float64, len(difficulties)), distuv.UnitNormal.Quantile(accuracy)
	var passage float64
	for i, difficulty := range difficulties {
		if i%clusterSize == 0 {
			passage = random.NormFloat64()
		}
		draw := math.Sqrt(shareOfQuestion)*difficulty + math.Sqrt(shareOfPassage)*passage +
			math.Sqrt(shareOfLuck)*random.NormFloat64()
		if draw < skill {
			marks[i] = 1
		}
	}
	return marks
}

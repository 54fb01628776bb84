package classification

// This file simulates scores by the binormal model of signal detection. A system sees evidence that is normal with
// variance 1, around d/2 for a positive item and −d/2 for a negative one. Then AUC = Φ(d/√2), and by Bayes' rule
// the log-odds of a positive are d × evidence plus the log-odds of the prevalence.

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib/internal/task"
	"evalnb/evallib/internal/textfile"
)

// A ScoreSimulator makes up data for teaching: items labelled "yes" or "no", and systems that give
// the probability of "yes". The same settings give the same data.
type ScoreSimulator struct {
	Items      int     // 500 if unset
	Prevalence float64 // the chance that an item is "yes"; 0.5 if unset

	// Boldness multiplies each system's log-odds, which leaves its ranking of the items as it is. At 1, or unset,
	// the probabilities are calibrated. Above 1 they are too near 0 and 1, and below it too near a half.
	Boldness float64

	Seed uint64
}

// Simulate gives a gold standard, and a system for each name in alphabetical order. A system's quality, from 0.5
// to below 1, is its AUC in the long run. Systems tend to find the same items hard.
//
//	gold, systems := classification.ScoreSimulator{Seed: 1}.Simulate(map[string]float64{"weak": 0.7, "strong": 0.9})
func (s ScoreSimulator) Simulate(quality map[string]float64) (*Gold, []*System, error) {
	if err := task.CheckSimulated("Items", s.Items); err != nil {
		return nil, nil, err
	}
	prevalence, boldness := cmp.Or(s.Prevalence, 0.5), cmp.Or(s.Boldness, 1)
	if !(prevalence > 0 && prevalence < 1) {
		return nil, nil, fmt.Errorf("the setting ScoreSimulator.Prevalence is %v; give a share above 0 and below 1", prevalence)
	}
	if !(boldness > 0) || math.IsInf(boldness, 0) {
		return nil, nil, fmt.Errorf("the setting ScoreSimulator.Boldness is %v; give a finite number above 0", boldness)
	}
	random := task.Random(s.Seed, "gold")
	labels := make([]string, cmp.Or(s.Items, 500))
	sides, sharedNoise := make([]float64, len(labels)), make([]float64, len(labels))
	for i := range labels {
		labels[i], sides[i] = "no", -0.5
		if random.Float64() < prevalence {
			labels[i], sides[i] = "yes", 0.5
		}
		sharedNoise[i] = random.NormFloat64()
	}
	prior := math.Log(prevalence / (1 - prevalence))
	simulate := func(name string, auc float64, random *rand.Rand) (*System, error) {
		if auc < 0.5 || auc == 1 {
			return nil, fmt.Errorf("the quality of %s is %v; give an AUC from 0.5, which is chance, to below 1", name, auc)
		}
		d := math.Sqrt2 * distuv.UnitNormal.Quantile(auc)
		probabilities := make([]float64, len(labels))
		for i := range probabilities {
			evidence := d*sides[i] + (sharedNoise[i]+random.NormFloat64())/math.Sqrt2
			probabilities[i] = 1 / (1 + math.Exp(-boldness*(d*evidence+prior)))
		}
		system, err := NewScoredSystem(name, probabilities...)
		if err == nil {
			system.source.Simulated = true
		}
		return system, err
	}
	systems, err := task.SimulateSystems(quality, s.Seed, simulate)
	if err != nil {
		return nil, nil, err
	}
	return &Gold{labelling{labels: labels, source: textfile.Source{Simulated: true}}}, systems, nil
}

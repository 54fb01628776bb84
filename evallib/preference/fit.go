package preference

// The Bradley-Terry model is a logistic regression: the log-odds that a beats b are strength[a] − strength[b],
// plus, if asked for, an advantage of the first position. Newton's method finds the maximum likelihood.

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"evalnb/evallib/internal/names"
	"evalnb/evallib/progress"
	"evalnb/internal/limit"
)

// The fit's time grows with the cube of the number of systems, and its memory with the square.
var mostSystems = limit.Limit{Variable: "EVALNB_MAX_RATED_SYSTEMS", Default: 2000}

var errUnstable = errors.New("the ratings don't settle, since some lie too far apart; add battles between systems of like strength")

type model struct {
	battles  *Battles
	pairings []pairing
	systems  int
	clusters [][]int32 // the votes of each; nil unless the battles are clustered

	// parameters has each system's strength, with mean 0, and then the advantage if there is one.
	parameters []float64
}

// newModel refuses battles that give no finite ratings.
func newModel(b *Battles) (*model, error) {
	if err := b.check(); err != nil {
		return nil, err
	}
	n := len(b.systems)
	if int64(n) > mostSystems.Value() {
		return nil, fmt.Errorf("the battles have %s, which is over %v; if the columns of the systems hold something else, "+
			"name the right ones with a Loader", names.Count(n, "system"), mostSystems)
	}
	m := &model{battles: b, pairings: b.pairings(), systems: n, clusters: b.clusters(), parameters: make([]float64, n)}
	return m, checkRateable(b.systems, m.pairings)
}

func (m *model) hasAdvantage() bool { return len(m.parameters) > m.systems }

func (m *model) logOdds(a, b int32) float64 {
	odds := m.parameters[a] - m.parameters[b]
	if m.hasAdvantage() {
		odds += m.parameters[m.systems]
	}
	return odds
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// loss is the negative log-likelihood.
func (m *model) loss() (loss float64) {
	for _, p := range m.pairings {
		x := m.logOdds(p.a, p.b)
		loss += p.battles*math.Log1p(math.Exp(-math.Abs(x))) + p.aScore*max(-x, 0) + p.bScore*max(x, 0)
	}
	return loss
}

// gradient is that of the log-likelihood: the wins that were seen less those that the model expects.
func (m *model) gradient() *mat.VecDense {
	gradient := make([]float64, len(m.parameters))
	for _, p := range m.pairings {
		x := m.logOdds(p.a, p.b)
		surplus := p.aScore*logistic(-x) - p.bScore*logistic(x)
		gradient[p.a] += surplus
		gradient[p.b] -= surplus
		if m.hasAdvantage() {
			gradient[m.systems] += surplus
		}
	}
	return mat.NewVecDense(len(gradient), gradient)
}

// sumOfSquares is XᵀWX, where X is the regression's design and W has a weight for each pairing.
func (m *model) sumOfSquares(weight func(p pairing, logOdds float64) float64) *mat.SymDense {
	sum := mat.NewSymDense(len(m.parameters), nil)
	add := func(i, j int, value float64) { sum.SetSym(i, j, sum.At(i, j)+value) }
	for _, p := range m.pairings {
		a, b, w := int(p.a), int(p.b), weight(p, m.logOdds(p.a, p.b))
		add(a, a, w)
		add(b, b, w)
		add(a, b, -w)
		if m.hasAdvantage() {
			add(m.systems, m.systems, w)
			add(a, m.systems, w)
			add(b, m.systems, -w)
		}
	}
	return sum
}

// information factorizes the Fisher information. That is singular, since raising all strengths alike changes
// nothing. So a constant is added among the strengths, which holds their mean at 0 and leaves the rest as it is.
func (m *model) information() (factors *mat.Cholesky, constant float64, err error) {
	information := m.sumOfSquares(func(p pairing, x float64) float64 { return p.battles * logistic(x) * logistic(-x) })
	constant = information.Trace() / float64(m.systems*m.systems)
	for i := range m.systems {
		for j := i; j < m.systems; j++ {
			information.SetSym(i, j, information.At(i, j)+constant)
		}
	}
	factors = &mat.Cholesky{}
	if !factors.Factorize(information) {
		return nil, 0, errUnstable
	}
	return factors, constant, nil
}

// fit finds the parameters, and gives their covariance: the model's own, or else the sandwich estimate.
func (m *model) fit(isModelBased bool) (mat.Matrix, error) {
	const mostSteps = 100
	const settled = 1e-8 // a Newton step leaves an error of about its square
	work := progress.Start("fitting ratings", mostSteps)
	defer work.Finish()
	isSettled := false
	for range mostSteps {
		if err := work.Add(1); err != nil {
			return nil, err
		}
		information, constant, err := m.information()
		if err != nil {
			return nil, err
		}
		if isSettled {
			return m.covariance(information, constant, isModelBased)
		}
		var step mat.VecDense
		if information.SolveVecTo(&step, m.gradient()) != nil {
			return nil, errUnstable
		}
		isSettled = step.Norm(math.Inf(1)) < settled
		m.descend(step.RawVector().Data)
	}
	return nil, errUnstable
}

// descend takes a step, and goes half of the way back for as long as it overshoots.
func (m *model) descend(step []float64) {
	const rounding, shortest = 1e-10, 1e-9
	tolerated := m.loss() * (1 + rounding)
	floats.Add(m.parameters, step)
	for share := 0.5; m.loss() > tolerated && share > shortest; share /= 2 {
		floats.AddScaled(m.parameters, -share, step)
	}
}

func (m *model) covariance(information *mat.Cholesky, constant float64, isModelBased bool) (mat.Matrix, error) {
	var inverse mat.SymDense
	if information.InverseTo(&inverse) != nil {
		return nil, errUnstable
	}
	bread := mat.DenseCopyOf(&inverse)
	if isModelBased {
		strengths := bread.Slice(0, m.systems, 0, m.systems).(*mat.Dense)
		ofConstant := 1 / (constant * float64(m.systems*m.systems))
		strengths.Apply(func(_, _ int, v float64) float64 { return v - ofConstant }, strengths)
		return bread, nil
	}
	var half, sandwich mat.Dense
	half.Mul(bread, m.spread())
	sandwich.Mul(&half, bread)
	return &sandwich, nil
}

// spread estimates the gradient's covariance from the residuals: of each battle (HC0), or of each cluster.
func (m *model) spread() *mat.Dense {
	if m.clusters != nil {
		return m.spreadOfClusters()
	}
	return mat.DenseCopyOf(m.sumOfSquares(func(p pairing, x float64) float64 {
		expected := logistic(x)
		return max(0, p.squaredScoresOfA-2*expected*p.aScore+p.battles*expected*expected)
	}))
}

func (m *model) spreadOfClusters() *mat.Dense {
	size := len(m.parameters)
	sum, gradient := make([]float64, size*size), make([]float64, size)
	isTouched, touched := make([]bool, size), []int(nil)
	add := func(parameter int, value float64) {
		if !isTouched[parameter] {
			isTouched[parameter], touched = true, append(touched, parameter)
		}
		gradient[parameter] += value
	}
	for _, cluster := range m.clusters {
		for _, i := range cluster {
			v := m.battles.votes[i]
			residual := v.score - logistic(m.logOdds(v.a, v.b))
			add(int(v.a), residual)
			add(int(v.b), -residual)
			if m.hasAdvantage() {
				add(m.systems, residual)
			}
		}
		for _, i := range touched {
			for _, j := range touched {
				sum[i*size+j] += gradient[i] * gradient[j]
			}
		}
		for _, i := range touched {
			gradient[i], isTouched[i] = 0, false
		}
		touched = touched[:0]
	}
	count := float64(len(m.clusters))
	floats.Scale(count/(count-1), sum)
	return mat.NewDense(size, size, sum)
}

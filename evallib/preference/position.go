package preference

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/view"
)

// A Bias is how much the voters favour the answer that is shown first.
type Bias struct {
	// Advantage is what the first position is worth in rating points; it is negative if the second is favoured.
	Advantage, Low, High float64
	P                    float64 // two-sided, if neither position is favoured

	// FirstWinRate is the first position's win rate between systems of equal strength; 0.5 is no bias.
	FirstWinRate float64

	FirstWins, Ties, SecondWins int // as counted, whatever the systems' strengths

	Method   string
	Warnings []string

	notes []string
}

// PositionBias asks whether system A, whose answer is shown first, wins more often than its strength explains.
// It fits [BradleyTerry] with one more term, like the home advantage in sport. Counting the first position's
// wins alone would mislead wherever the stronger systems are more often first.
//
// The systems must appear in both positions, and the file must give them in the order that the voter saw.
func PositionBias(battles *Battles) (*Bias, error) { return Rater{}.PositionBias(battles) }

// PositionBias is the function [PositionBias] with these settings.
func (r Rater) PositionBias(battles *Battles) (*Bias, error) {
	m, err := newModel(battles)
	if err != nil {
		return nil, err
	}
	var first record
	for _, v := range battles.votes {
		first.add(v.score)
	}
	if err := m.checkAdvantage(first); err != nil {
		return nil, err
	}
	u, err := r.uncertainty(m)
	if err != nil {
		return nil, err
	}
	m.parameters = append(m.parameters, 0)
	covariance, err := m.fit(r.ModelBased)
	if err != nil {
		return nil, err
	}
	logOdds, standardError := m.parameters[m.systems], inPoints(covariance.At(m.systems, m.systems))
	if standardError < noSpread {
		return nil, errors.New("the votes don't vary, as when all are ties, so the bias has no interval; use Rater{ModelBased: true}")
	}
	said := slices.Concat(battles.diagnostics(), m.doubtsOfIndependence())
	if battles.Len() < fewUnits {
		said = append(said, diag.Warnf(diag.OddContent, "there are only %d battles, so the interval and p are rough", battles.Len()))
	}
	advantage, margin := pointsPerLogit*logOdds, u.margin(standardError)
	return &Bias{
		Advantage: advantage, Low: advantage - margin, High: advantage + margin,
		P: 2 * u.reference.Survival(math.Abs(advantage)/standardError), FirstWinRate: logistic(logOdds),
		FirstWins: first.wins, Ties: first.ties, SecondWins: first.losses,
		Method:   "Bradley-Terry with a term for the first position, and Wald's test. " + u.method + ".",
		Warnings: diag.Render(said, diag.Warning), notes: diag.Render(said, diag.Note),
	}, nil
}

// checkAdvantage says why the advantage has no finite estimate, if it has none.
func (m *model) checkAdvantage(first record) error {
	if m.battles.lacksOrder {
		return errors.New("the battles give only the winner and the loser, and not which was shown first")
	}
	hasCeiling, hasFloor := boundsAdvantage(m.systems, m.pairings, 1), boundsAdvantage(m.systems, m.pairings, -1)
	switch {
	case !hasCeiling && !hasFloor:
		return errors.New("position can't be told from strength, since the systems keep their positions, " +
			"as when a baseline is always listed first; it takes battles in both orders, listed as the voter saw them")
	case !hasCeiling || !hasFloor:
		favoured := "first"
		if hasCeiling {
			favoured = "second"
		}
		return fmt.Errorf("the bias toward the %s position has no finite size, since no vote sets it a limit (%s); add battles in both orders",
			favoured, counted(first.wins, first.ties, first.losses))
	}
	return nil
}

func counted(first, ties, second int) string {
	return fmt.Sprintf("the first won %s and the second %d, with %s", names.Count(first, "battle"), second, names.Count(ties, "tie"))
}

func (b *Bias) page() *view.Page {
	const smallestShown = 0.0001
	p := fmt.Sprintf("p = %.4f", b.P)
	if b.P < smallestShown {
		p = "p < 0.0001"
	}
	headline := fmt.Sprintf("Advantage of the first position: %.1f rating points [%.1f, %.1f], %s", b.Advantage, b.Low, b.High, p)
	meaning := fmt.Sprintf("Between equal systems the first has a win rate of %.4f. As counted, %s.",
		b.FirstWinRate, counted(b.FirstWins, b.Ties, b.SecondWins))
	return view.Summary(headline, append([]string{meaning, b.Method}, b.notes...), b.Warnings)
}

// String gives the advantage, its interval, the counts, the method and any warnings.
func (b *Bias) String() string { return b.page().String() }

// MIMEBundle shows the bias in a notebook.
func (b *Bias) MIMEBundle() (map[string][]byte, error) { return b.page().MIMEBundle() }

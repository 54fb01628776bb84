package plots

import (
	"errors"
	"reflect"

	"evalnb/evallib"
	"evalnb/evallib/significance"
	"evalnb/plots/internal/layer"
)

// Rated is what [Leaderboard] draws, such as the result of preference.BradleyTerry.
type Rated interface {
	// Intervals gives each system's rating with its interval, best first.
	Intervals() []*significance.Interval
}

// Leaderboard draws each system's rating with its interval, best first. Two intervals can overlap
// although the systems differ significantly: the ratings' Difference says whether they do.
//
//	plots.Leaderboard(preference.BradleyTerry(battles))
func Leaderboard(ratings Rated) *Figure {
	value := reflect.ValueOf(ratings)
	if !value.IsValid() || value.Kind() == reflect.Pointer && value.IsNil() {
		return failed("Leaderboard", errors.New("the ratings are nil; fit them first"))
	}
	intervals := ratings.Intervals()
	if len(intervals) == 0 {
		return failed("Leaderboard", errors.New("no system is rated"))
	}
	oneLook := func(string) layer.Look { return layer.LookOf(0) }
	return intervalFigure("Leaderboard", "system", evallib.Measure{Name: "rating"}, intervals, oneLook)
}

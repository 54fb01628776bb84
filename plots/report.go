package plots

import (
	"errors"
	"slices"

	"evalnb/evallib"
	"evalnb/evallib/report"
	"evalnb/evallib/significance"
)

// Report gives the figures of a report: the systems' intervals, the task's own curves, where the best
// system gains and loses, and the slices. They don't repeat the warnings that the report shows.
//
//	figures := plots.Report(rep)
//	for _, figure := range figures {
//		display.Show(figure)
//	}
//	figures[0].Save("intervals.pdf")
func Report(rep *report.Report) []*Figure {
	if rep == nil || rep.Results == nil {
		return []*Figure{failed("Report", errors.New("there is no report; get one from report.Make"))}
	}
	res := rep.Results
	scores, err := scoresOf(res, rep.Measure)
	if err != nil {
		return []*Figure{failed("Report", err)}
	}
	top := bestFirst(scores)[0]
	best := top.System()

	intervalsTitle := "Each system's " + rep.Measure + ", with its interval"
	if _, loss, err := evallib.AlignCommon(scores...); err == nil && loss != "" { // the finding is on the common items
		intervalsTitle = "Each system's " + rep.Measure + " on all that it scored, with its interval"
	}

	// Each figure knows which results it can draw, so all are tried, and those that refuse are left out.
	figures := []*Figure{
		Intervals(res, rep.Measure).Title(intervalsTitle),
		InterpolatedPR(res).Title("Precision against recall"),
		PrecisionAtRank(res, 0).Title("Precision at each rank"),
		ROC(res).Title("ROC curves"),
		Calibration(res).Title("How often the probabilities came true"),
	}
	if rep.Confusions != nil {
		figures = append(figures, ConfusionMatrix(rep.Confusions).Title(rep.Confusions.Caption()))
	}
	if counts := res.Counts(best); counts["squared_error"] != nil { // regression keeps both sides' values
		figures = append(figures, Scatter(counts["gold"], counts["system"]).XLabel("gold").YLabel(best).Title("Values against the gold's"))
	}
	figures = append(figures, comparisonFigures(rep)...)
	for _, by := range rep.Slices {
		figures = append(figures, BySlice(by, rep.Measure).Title(rep.Measure+" in each slice"))
	}
	figures = slices.DeleteFunc(figures, func(f *Figure) bool { return f.err != nil })

	said := alreadySaid(rep, top)
	for _, f := range figures {
		f.warnings = slices.DeleteFunc(slices.Clone(f.warnings), func(warning string) bool { return slices.Contains(said, warning) })
		said = append(said, f.warnings...)
	}
	return figures
}

// alreadySaid gives the report's warnings, and the other words in which figures have the same causes.
func alreadySaid(rep *report.Report, best evallib.Scores) []string {
	res, said := rep.Results, slices.Clone(rep.Warnings)
	for _, system := range res.Systems() {
		said = append(said, res.Select(system).Warnings()...)
		for _, measure := range res.Measures() {
			said = append(said, res.Scores(system, measure).Warnings()...)
		}
	}
	if rep.Comparison == nil {
		return said
	}
	if best.Clusters() != nil { // the tests have said if they are too few
		if interval, err := significance.ConfidenceInterval(best); err == nil {
			said = append(said, interval.Warnings...)
		}
	}
	return append(said, rep.Comparison.Warnings...)
}

// comparisonFigures shows which pairs differ, and the best system against the baseline or else the runner-up.
func comparisonFigures(rep *report.Report) (figures []*Figure) {
	c := rep.Comparison
	if c == nil {
		return nil
	}
	const fewestInMatrix, mostInMatrix = 5, 20
	systems := c.Systems(rep.Measure)
	if c.Baseline == "" && len(systems) >= fewestInMatrix && len(systems) <= mostInMatrix {
		figures = append(figures, SignificanceMatrix(c, rep.Measure))
	}
	a, b := systems[0], systems[1]
	if c.Baseline == a {
		a, b = b, a
	} else if c.Baseline != "" {
		b = c.Baseline
	}
	// Under a pooled measure such as F, an item's own score says little of its weight.
	// Of items that are right or wrong, the report's wins and losses say all.
	pair, _, err := evallib.AlignCommon(rep.Results.Scores(a, rep.Measure), rep.Results.Scores(b, rep.Measure))
	isGraded := func(v float64) bool { return v != 0 && v != 1 }
	if err == nil && pair[0].Measure().Pooling.IsMean() && slices.ContainsFunc(pair[0].Values(), isGraded) {
		figures = append(figures, Differences(pair[0], pair[1]).Title("The difference on each "+pair[0].ItemName()))
	}
	return figures
}

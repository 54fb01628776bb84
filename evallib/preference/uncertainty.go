package preference

import (
	"cmp"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/stat/distuv"

	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
)

// A Rater holds the settings of the intervals. The zero Rater is the default.
type Rater struct {
	Confidence float64 // 0.95 unless set

	// ModelBased takes the standard errors from the model, in place of the sandwich estimate from the
	// residuals. They are steadier for a system with few battles, and too wide where ties are common.
	ModelBased bool
}

// fewUnits is the number of battles or clusters below which a sandwich estimate is often too small.
const fewUnits = 20

// uncertainty turns a standard error into an interval, and says how.
type uncertainty struct {
	confidence float64
	method     string
	reference  interface {
		Quantile(p float64) float64
		Survival(x float64) float64
	}
}

func (u uncertainty) margin(standardError float64) float64 {
	return standardError * u.reference.Quantile((1+u.confidence)/2)
}

func (r Rater) uncertainty(m *model) (uncertainty, error) {
	u := uncertainty{confidence: cmp.Or(r.Confidence, 0.95), reference: distuv.UnitNormal}
	attribute, clusters := m.battles.clusteredBy, len(m.clusters)
	switch {
	case !(u.confidence > 0 && u.confidence < 1):
		return u, fmt.Errorf("the Confidence is %v; it must lie between 0 and 1, as 0.95 does", r.Confidence)
	case clusters > 0 && r.ModelBased:
		return u, errors.New("model-based intervals take battles to be independent; use ModelBased or Clustered, not both")
	case clusters == 1:
		return u, fmt.Errorf("all battles have the same %s, and one cluster gives no interval", attribute)
	case clusters > 1:
		u.reference = distuv.StudentsT{Sigma: 1, Nu: float64(clusters - 1)}
		u.method = fmt.Sprintf("t with cluster-robust standard errors, on %d clusters by %s", clusters, attribute)
	case r.ModelBased:
		u.method = "normal with model-based standard errors, taking battles as independent"
	default:
		u.method = "normal with sandwich standard errors, taking battles as independent"
	}
	u.method = fmt.Sprintf("%.4g%% intervals: %s", 100*u.confidence, u.method)
	return u, nil
}

// clusters lists the votes of each cluster, or is nil.
func (b *Battles) clusters() (clusters [][]int32) {
	if b.clusteredBy == "" {
		return nil
	}
	var values numbering
	for i, value := range b.attribute(b.clusteredBy) {
		cluster := values.of(value)
		if int(cluster) == len(clusters) {
			clusters = append(clusters, nil)
		}
		clusters[cluster] = append(clusters[cluster], int32(i))
	}
	return clusters
}

// doubtsOfIndependence says why all the intervals may be too narrow.
func (m *model) doubtsOfIndependence() []diag.Diagnostic {
	b := m.battles
	if clusters := len(m.clusters); clusters > 0 && clusters < fewUnits {
		return []diag.Diagnostic{diag.Warnf(diag.Clusters, "there are only %d clusters, so the intervals are rough", clusters)}
	}
	isUsed, prompts, battles := make([]bool, len(b.prompts)), 0, 0
	for _, v := range b.votes {
		if b.prompts[v.prompt] == "" {
			continue
		}
		if battles++; !isUsed[v.prompt] {
			isUsed[v.prompt] = true
			prompts++
		}
	}
	if m.clusters != nil || prompts < 2 || battles < 2*prompts {
		return nil
	}
	return []diag.Diagnostic{diag.Warnf(diag.Clusters, "%d battles share %d prompts, so the intervals hold for these prompts only; "+
		"for others like them, use battles.Clustered(%q)", battles, prompts, promptAttribute)}
}

// doubtsOfRareSystems names the systems with too few battles, or clusters, for their intervals.
func (m *model) doubtsOfRareSystems() []diag.Diagnostic {
	units, unit := make([]int, m.systems), "battles"
	switch m.clusters {
	case nil:
		for _, p := range m.pairings {
			units[p.a] += int(p.battles)
			units[p.b] += int(p.battles)
		}
	default:
		unit = "clusters"
		lastSeenIn := make([]int, m.systems) // from 1
		for c, cluster := range m.clusters {
			for _, i := range cluster {
				for _, system := range [...]int32{m.battles.votes[i].a, m.battles.votes[i].b} {
					if lastSeenIn[system] <= c {
						lastSeenIn[system] = c + 1
						units[system]++
					}
				}
			}
		}
	}
	enough := fewUnits
	if m.clusters != nil && len(m.clusters) < fewUnits { // that is said already
		enough = (len(m.clusters) + 2) / 2
	}
	var rare []string
	for system, count := range units {
		if count < enough {
			rare = append(rare, m.battles.systems[system])
		}
	}
	if rare == nil {
		return nil
	}
	return []diag.Diagnostic{diag.Warnf(diag.OddContent, "the interval may be much too narrow for %s in fewer than %d %s (%s)",
		names.Count(len(rare), "system"), enough, unit, names.List(rare, 5))}
}

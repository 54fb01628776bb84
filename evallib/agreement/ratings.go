package agreement

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"evalnb/evallib"
	"evalnb/evallib/internal/diag"
	"evalnb/evallib/internal/names"
	"evalnb/evallib/internal/textfile"
	"evalnb/evallib/internal/view"
)

// Ratings are the labels that coders gave to items. A coder may have skipped items.
// They never change: Select, Where and the like return new ones.
type Ratings struct {
	items, coders []string
	labels        []string  // in the order of their numbers, if they have any
	numbers       []float64 // nil unless the labels are numbers or lie on a scale
	hasScale      bool      // labels were declared, so unused ones count

	ratings []rating // by item, then by label
	starts  []int    // where each item's ratings begin, and the last one's end

	attributes []attribute

	*origin
	said   []diag.Diagnostic
	doubts []diag.Diagnostic // about the labels, so they may go with a coder or an item
}

type rating struct{ coder, label int32 }

func (r *Ratings) of(item int) []rating { return r.ratings[r.starts[item]:r.starts[item+1]] }

// NewRatings takes each coder's labels, one for each item in the same order.
// "" or "NA" is a missing rating. Items are called "1", "2" and so on.
//
//	agreement.NewRatings(map[string][]string{"ann": {"x", "y", ""}, "bob": {"x", "x", "y"}})
func NewRatings(byCoder map[string][]string) (*Ratings, error) {
	b := newBuilder(nil, nil)
	coders := slices.Sorted(maps.Keys(byCoder))
	for c, coder := range coders {
		labels := byCoder[coder]
		if first := byCoder[coders[0]]; len(labels) != len(first) {
			return nil, fmt.Errorf("%s has %s but %s has %d; write \"\" (or NaN) for a missing rating", coder, names.Count(len(labels), "rating"), coders[0], len(first))
		}
		if int(b.coders.index(textfile.Composed(coder))) != c {
			return nil, fmt.Errorf("the coder %q appears twice", coder)
		}
		for item, label := range labels {
			b.add(int32(item), int32(c), textfile.Composed(strings.TrimSpace(label)), 0)
		}
	}
	if len(coders) > 0 {
		b.items.names = numbered(len(byCoder[coders[0]]))
	}
	return b.finish()
}

// NewNumericRatings is [NewRatings] for numbers, with math.NaN() for a missing rating.
func NewNumericRatings(byCoder map[string][]float64) (*Ratings, error) {
	texts := make(map[string][]string, len(byCoder))
	for coder, values := range byCoder {
		labels := make([]string, len(values))
		for i, v := range values {
			if math.IsInf(v, 0) {
				return nil, fmt.Errorf("rating %d of %s is infinite", i+1, coder)
			}
			labels[i] = strconv.FormatFloat(v+0, 'g', 15, 64) // so that 0.1+0.2 is the label 0.3
		}
		texts[coder] = labels
	}
	return NewRatings(texts)
}

func numbered(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = strconv.Itoa(i + 1)
	}
	return ids
}

// Items gives the ids of the items that have a rating.
func (r *Ratings) Items() []string { return slices.Clone(r.items) }

// Coders names the coders.
func (r *Ratings) Coders() []string { return slices.Clone(r.coders) }

// Labels gives the labels: those of the scale, or else the ones in use, sorted.
func (r *Ratings) Labels() []string { return slices.Clone(r.labels) }

// OnScale declares all the labels that coders could give, from lowest to highest. It gives
// words an order and the values 1, 2, 3 …, and lets unused labels count in [Bennett] and [Gwet].
// Numbers keep their own values.
//
//	agreement.Alpha(ratings.OnScale("poor", "fair", "good"), agreement.Ordinal)
func (r *Ratings) OnScale(labels ...string) (*Ratings, error) {
	if r == nil {
		return nil, errNoRatings
	}
	scale := make([]string, len(labels))
	for i, label := range labels {
		scale[i] = canonical(textfile.Composed(label))
	}
	if label, found := names.Duplicate(scale); found {
		return nil, fmt.Errorf("the label %q appears twice on the scale", label)
	}
	onScale := positions(scale)
	for _, x := range r.ratings {
		if _, ok := onScale[r.labels[x.label]]; !ok {
			return nil, fmt.Errorf("%s gave the label %q, which is not on the scale (%s)", r.coders[x.coder], r.labels[x.label], names.List(scale, 10))
		}
	}
	scaled := *r
	scaled.ratings = slices.Clone(r.ratings)
	scaled.relabel(scale, true)
	return &scaled, nil
}

func positions(all []string) map[string]int32 {
	position := make(map[string]int32, len(all))
	for i, name := range all {
		position[name] = int32(i)
	}
	return position
}

var errNoRatings = errors.New("there are no ratings: they are nil; get them from agreement.LoadRatings or NewRatings")

// checkPairs is what every analysis needs: an item that two coders rated.
func (r *Ratings) checkPairs() error {
	switch {
	case r == nil:
		return errNoRatings
	case len(r.coders) < 2:
		return fmt.Errorf("agreement needs 2 coders or more, but the ratings have %d", len(r.coders))
	case len(r.ratings) == len(r.items):
		return errors.New("no item was rated by two coders, so there is nothing to agree on" + r.nearMissHint())
	}
	return nil
}

// checkCoders is for an analysis that follows each coder from item to item.
func (r *Ratings) checkCoders(name string) error {
	if err := r.checkPairs(); err != nil || !r.anonymous {
		return err
	}
	return fmt.Errorf("%s needs to know who gave each rating, and these coders are unknown; use Fleiss or Alpha", name)
}

func (r *Ratings) checkTwoCoders(name, otherwise string) error {
	if err := r.checkCoders(name); err != nil || len(r.coders) == 2 {
		return err
	}
	return fmt.Errorf("%s is for 2 coders, but the ratings have %d; use %s, or pick two with ratings.Select(%q, %q)",
		name, len(r.coders), otherwise, r.coders[0], r.coders[1])
}

func (r *Ratings) isComplete() bool { return len(r.ratings) == len(r.items)*len(r.coders) }

func (r *Ratings) checkComplete(name string) error {
	if err := r.checkPairs(); err != nil || r.isComplete() {
		return err
	}
	for item, id := range r.items {
		if n := len(r.of(item)); n < len(r.coders) {
			return fmt.Errorf("%s needs every coder to rate every item, but item %s has %d of %d ratings; use Alpha, which allows missing ratings, or ratings.Complete()",
				name, id, n, len(r.coders))
		}
	}
	return nil
}

func (r *Ratings) checkNumbers(name string) error {
	if r.numbers != nil {
		return nil
	}
	word := slices.IndexFunc(r.labels, func(label string) bool { _, ok := number(label); return !ok })
	return fmt.Errorf("%s needs numbers, but one label is %s; give the labels an order with ratings.OnScale(\"low\", \"high\", …), or list it in Loader.Missing if it means no rating",
		name, textfile.Excerpt(r.labels[word]))
}

// String gives the numbers of ratings, items, coders and labels, and any warnings.
func (r *Ratings) String() string { return view.Summary(r.headline(), nil, r.Warnings()).String() }

func (r *Ratings) headline() string {
	return fmt.Sprintf("%s of %s by %s, with %s (%s)", names.Count(len(r.ratings), "rating"), names.Count(len(r.items), "item"),
		names.Count(len(r.coders), "coder"), names.Count(len(r.labels), "label"), names.List(r.labels, 8))
}

// MIMEBundle shows the first items, so that you can see how a file was read.
func (r *Ratings) MIMEBundle() (map[string][]byte, error) {
	const itemsShown, codersShown = 5, 12
	coders := r.coders[:min(len(r.coders), codersShown)]
	t := evallib.NewTable(r.headline(), append([]string{"item"}, coders...)...)
	for item, id := range r.items[:min(len(r.items), itemsShown)] {
		cells := make([]any, 1+len(coders))
		cells[0] = id
		for _, x := range r.of(item) {
			if int(x.coder) < len(coders) {
				cells[1+x.coder] = r.labels[x.label]
			}
		}
		t.Add(cells...)
	}
	if t.Len() < len(r.items) || len(coders) < len(r.coders) {
		t.Note(fmt.Sprintf("The first %s and %s.", names.Count(t.Len(), "item"), names.Count(len(coders), "coder")))
	}
	if r.attributes != nil {
		t.Note("Attributes: " + names.List(r.Attributes(), 12) + ".")
	}
	return footnoted(t, r.diagnostics()).MIMEBundle()
}

// A profile is an item's distinct labels, ascending, with how many coders gave each.
type profile struct {
	labels []int32
	counts []float64
	size   float64
}

func (p *profile) read(ratings []rating) {
	p.labels, p.counts, p.size = p.labels[:0], p.counts[:0], float64(len(ratings))
	for i, x := range ratings {
		if i == 0 || x.label != ratings[i-1].label {
			p.labels, p.counts = append(p.labels, x.label), append(p.counts, 0)
		}
		p.counts[len(p.counts)-1]++
	}
}

// pairs and agreeing count ordered pairs of ratings.
func (p *profile) pairs() float64 { return p.size * (p.size - 1) }

func (p *profile) agreeing() float64 { return dot(p.counts, p.counts) - p.size }

func (p *profile) count(label int32) float64 {
	if at, found := slices.BinarySearch(p.labels, label); found {
		return p.counts[at]
	}
	return 0
}

// sum adds up, over the item's ratings, a number that each label has.
func (p *profile) sum(byLabel []float64) float64 {
	sum := 0.0
	for i, label := range p.labels {
		sum += p.counts[i] * byLabel[label]
	}
	return sum
}

// profiles yields each item with its profile, which the next one overwrites.
func (r *Ratings) profiles(yield func(int, *profile) bool) {
	var p profile
	for item := range r.items {
		if p.read(r.of(item)); !yield(item, &p) {
			return
		}
	}
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i := range a {
		sum += a[i] * b[i]
	}
	return sum
}

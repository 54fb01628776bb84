package plots

import (
	"fmt"
	"math"
	"sort"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/internal/limit"
	"evalnb/plots/internal/ticks"
)

const (
	usualWidth  = 6.25 * vg.Inch // a page's width of text
	columnWidth = 3 * vg.Inch    // the narrowest of the usual two-column styles
	narrowWidth = 4 * vg.Inch    // narrower figures get smaller type

	usualHeight = 4 * vg.Inch
	crowdHeight = 5 * vg.Inch // sets many curves further apart
	floatHeight = 7 * vg.Inch // leaves room for a caption on the shortest of the usual pages
	pageHeight  = 9 * vg.Inch // no figure grows beyond it by itself
)

var sizeLimit = limit.Limit{Variable: "EVALNB_MAX_INCHES", Default: 25}

// ForColumn sizes the figure for one of a paper's two columns. It is Width(3).
//
//	plots.Intervals(res, "map").ForColumn().Save("map.pdf")
func (f *Figure) ForColumn() *Figure { return f.Width(inches(columnWidth)) }

// ForPage sizes the figure for the whole width of a page's text. It is Width(6.25).
func (f *Figure) ForPage() *Figure { return f.Width(inches(usualWidth)) }

// Width sets the width in inches, and leaves the height to the figure. It takes what its data and its
// names need: up to 7 inches, or 9 if names would else be lost.
// Text does not scale with it. If the names still don't fit, it warns.
func (f *Figure) Width(width float64) *Figure {
	changed := f.clone()
	changed.width = vg.Length(width) * vg.Inch
	changed.sized, changed.fitsHeight = true, true
	if !(width >= 1 && width <= float64(sizeLimit.Value())) {
		changed.fail(fmt.Errorf("Width(%v): give inches, from 1 to %v", width, sizeLimit))
	}
	return changed
}

// Size sets the width and height in inches. Text does not scale with it, so give the size that the figure
// will have on the page. If its names don't fit, it warns. [Figure.ForColumn] finds a size at which they do.
func (f *Figure) Size(width, height float64) *Figure {
	changed := f.clone()
	changed.width, changed.height = vg.Length(width)*vg.Inch, vg.Length(height)*vg.Inch
	changed.sized, changed.fitsHeight = true, false
	if !(min(width, height) >= 1 && max(width, height) <= float64(sizeLimit.Value())) {
		changed.fail(fmt.Errorf("Size(%v, %v): give inches, from 1 to %v", width, height, sizeLimit))
	}
	return changed
}

func inches(l vg.Length) float64 { return math.Round(float64(l/vg.Inch)*1000) / 1000 }

func largestSize() vg.Length { return vg.Length(sizeLimit.Value()) * vg.Inch }

// layOutFrom lays the figure out above the foot of a canvas, at the height that it was given or that it needs.
func (f *Figure) layOutFrom(c vg.Canvas, foot vg.Length) (*layout, error) {
	at := func(height vg.Length) (*layout, error) {
		page := vg.Rectangle{Min: vg.Point{Y: foot}, Max: vg.Point{X: f.width, Y: foot + height}}
		return f.layOut(draw.Canvas{Canvas: c, Rectangle: page})
	}
	tallest := min(pageHeight, largestSize())
	if f.fitsHeight {
		return at(f.comfortableHeight(tallest))
	}
	l, err := at(f.height)
	if err != nil || f.sized || l.lost == 0 || f.height >= tallest {
		return l, err
	}
	// A figure of its own size grows, if that saves any text.
	best, err := f.try(tallest)
	if err != nil || best.lost >= l.lost {
		return l, nil
	}
	return at(f.leastHeight(f.height, tallest, func(l *layout) bool { return l.lost <= best.lost }))
}

// try lays the figure out on no canvas, to see what fits.
func (f *Figure) try(height vg.Length) (*layout, error) {
	return f.layOut(draw.Canvas{Rectangle: vg.Rectangle{Max: vg.Point{X: f.width, Y: height}}})
}

// comfortableHeight is the least at which the data has its room, and no text is lost that the tallest would keep.
// Only text makes a figure taller than a page can hold with a caption.
func (f *Figure) comfortableHeight(tallest vg.Length) vg.Length {
	best, err := f.try(tallest)
	if err != nil {
		return tallest
	}
	return f.leastHeight(vg.Inch, tallest, func(l *layout) bool {
		return l.lost <= best.lost && (!l.cramped || l.page.Size().Y >= floatHeight)
	})
}

// leastHeight searches, in tenths of an inch, for the least height that is enough. The highest must be.
func (f *Figure) leastHeight(low, high vg.Length, enough func(*layout) bool) vg.Length {
	first, last := int(inches(low)*10)+1, int(inches(high)*10)
	height := func(step int) vg.Length { return vg.Length(float64(first+step)/10) * vg.Inch }
	return height(sort.Search(last-first, func(step int) bool {
		l, err := f.try(height(step))
		return err == nil && enough(l)
	}))
}

// comfortableData is the height that the data should have on a page of some width.
func (f *Figure) comfortableData(width vg.Length) vg.Length {
	scale := vg.Length(math.Sqrt(float64(width / usualWidth)))
	_, namedRows := f.plot.Y.Tick.Marker.(ticks.Names)
	switch {
	case namedRows && f.rowsHeight > 0:
		return f.rowsHeight * min(1, max(0.78, scale)) // names can't shrink as much as a curve can
	case f.aspect != 0:
		return 3.3 * vg.Inch * scale
	case len(f.curves.named) > fewCurves:
		return 3 * vg.Inch * scale
	}
	return 2.2 * vg.Inch * scale
}

// cure names a size at which no text is lost, having tried it. It is "" if none was found.
func (f *Figure) cure(height vg.Length) string {
	whole := func(l *layout) bool { return l.lost == 0 }
	fitsAt := func(f *Figure, height vg.Length) bool {
		l, err := f.try(height)
		return err == nil && whole(l)
	}
	sized := f.Size(inches(f.width), inches(height))
	for _, tallest := range []vg.Length{min(pageHeight, largestSize()), largestSize()} {
		if height < tallest && fitsAt(sized, tallest) {
			needed := sized.leastHeight(height, tallest, whole)
			return fmt.Sprintf("Size(%v, %v) has room", inches(f.width), inches(needed))
		}
		if f.width < usualWidth && fitsAt(f.ForPage(), min(pageHeight, largestSize())) {
			return "ForPage() has room"
		}
	}
	return ""
}

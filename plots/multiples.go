package plots

// Small multiples are cut from the one figure when it is laid out, so its other methods work before or after.

import (
	"errors"
	"fmt"
	"math"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/glyphs"
	"evalnb/plots/internal/layer"
)

// SmallMultiples gives each curve a small panel of its own, with its band, over the others in grey.
// The panels have the same axes, and the order of the legend. After Highlight, only those curves get one.
//
//	plots.InterpolatedPR(res).SmallMultiples()
func (f *Figure) SmallMultiples() *Figure {
	const usualColumns, rowHeight, rest = 4, 1.15 * vg.Inch, 0.9 * vg.Inch
	changed := f.changeCurves("SmallMultiples", func(set *curveSet) {
		set.multiples = true
		set.choose()
	})
	if changed.panels != nil {
		changed.fail(errors.New("SmallMultiples: this is a grid; call it on the figures before you put them in one"))
	}
	if !changed.sized {
		rows := (len(changed.curves.named) + usualColumns - 1) / usualColumns
		changed.height = min(largestSize(), max(2.8*vg.Inch, rest+rowHeight*vg.Length(rows)))
	}
	return changed
}

// addMultiples fills the room for the axes with a panel for each named curve. The axes' labels stand once,
// and the numbers only along the left and the foot.
func (l *layout) addMultiples(set *curveSet) error {
	const gapY, leastRoom = 5, 20
	shared := *l.plot
	if err := errors.Join(checkAxis("x", &shared.X), checkAxis("y", &shared.Y)); err != nil {
		return err
	}
	l.xLabel = newBlock(shared.X.Label.TextStyle, shared.X.Label.Text, l.axes.Size().X*0.85, 2)
	l.yLabel = newBlock(shared.Y.Label.TextStyle, shared.Y.Label.Text, l.axes.Size().Y*0.85, 2)
	l.checkText("label of the x axis", l.xLabel.cut)
	l.checkText("label of the y axis", l.yLabel.cut)
	shared.BackgroundColor = nil
	typeSize, comfortable := vg.Length(noteSize), vg.Length(55)
	if l.page.Size().X < narrowWidth {
		typeSize, comfortable = smallSize, 34
	}
	for _, axis := range []*plot.Axis{&shared.X, &shared.Y} {
		axis.Label.Text, axis.Padding = "", 2
		axis.Tick.Label.Font.Size = min(axis.Tick.Label.Font.Size, typeSize)
	}
	heading := glyphs.Style(typeSize)
	heading.Font.Weight = xfont.WeightBold
	headingHeight := block{style: heading, text: "x"}.height()

	room := draw.Crop(l.axes, l.yLabel.height(), 0, l.xLabel.height(), 0)
	errNoRoom := fmt.Errorf("%s leave no room for the data; make it larger with Size, or choose some with Highlight",
		count(len(set.named), "panel"))
	if min(room.Size().X, room.Size().Y) < 2*leastRoom {
		return errNoRoom
	}
	room = (&plot.Plot{X: shared.X, Y: shared.Y}).DataCanvas(room)
	columns := columnsFor(len(set.named), room.Size())
	gapX := widestNumber(&shared.X) + 7 // the last number of one panel stands beside the first of the next
	tiles := draw.Tiles{Cols: columns, Rows: (len(set.named) + columns - 1) / columns, PadX: gapX, PadY: gapY}
	size := tiles.At(room, 0, 0).Size().Sub(vg.Point{Y: headingHeight})
	if !(min(size.X, size.Y) >= leastRoom) {
		return errNoRoom
	}
	fitVertical(&shared.Y, size.Y, size.X)
	fitHorizontal(&shared.X, size.X, size.Y)

	l.checkTicks("x", fittedNames{}, overprinted(&shared.X, size.X, false))
	l.checkTicks("y", fittedNames{}, overprinted(&shared.Y, size.Y, true))
	l.cramped = l.cramped || size.Y < comfortable

	overhang := min(gapX/2-2, margin) // of a heading, into the gap on each side
	var titles []shownName
	for place, i := range set.named {
		p, tile := shared, tiles.At(room, place%columns, place/columns)
		replacePlotter(&p, set.slot, set.layersOfOne(i))
		if place%columns > 0 {
			p.Y.Tick.Marker = unnumbered{p.Y.Tick.Marker}
		}
		if place+columns < len(set.named) {
			p.X.Tick.Marker = unnumbered{p.X.Tick.Marker}
		}
		title := shownName{full: set.all[i].title()}
		title.shown, title.cut = glyphs.Shorten(heading, title.full, size.X+2*overhang)
		panel := &layout{plot: &p, page: tile, inner: draw.Crop(tile, -overhang, overhang, 0, -2)}
		panel.title = block{style: heading, text: title.shown}
		panel.title.style.YAlign = text.YTop
		panel.placeData(draw.Crop(tile, 0, 0, 0, -headingHeight))
		l.panels = append(l.panels, panel)
		titles = append(titles, title)
	}
	l.checkNames("above the panels", titles)
	return nil
}

func widestNumber(axis *plot.Axis) (widest vg.Length) {
	for _, mark := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		widest = max(widest, axis.Tick.Label.Width(mark.Label))
	}
	return widest
}

// columnsFor gives the number of columns with which panels of a pleasing shape are largest.
func columnsFor(panels int, room vg.Point) int {
	const aspect = 1.15
	best, widest := 1, vg.Length(0)
	for columns := 1; columns <= panels; columns++ {
		rows := (panels + columns - 1) / columns
		tile := vg.Point{X: room.X / vg.Length(columns), Y: room.Y / vg.Length(rows)}
		if width := shaped(tile, aspect).X; width > widest {
			best, widest = columns, width
		}
	}
	return best
}

// layersOfOne draws one curve over the others. Its heading names it, so it needs no look of its own.
func (c *curveSet) layersOfOne(chosen int) (group layer.Group) {
	const mostGrey = 2000 // in all panels together, which would else grow with the square of the curves
	if len(c.named)*len(c.all) <= mostGrey {
		for i, s := range c.all {
			if i != chosen {
				line := greyLine(s)
				line.Look.Color = layer.Tint(layer.Grey, 0.7)
				group = append(group, line)
			}
		}
	}
	s, look := c.all[chosen], layer.Look{Color: layer.Blue, Width: 1.3}
	if c.showsBands() {
		group = append(group, bandOf(s, look, 0.2)...)
	}
	return append(group, layer.Line{X: s.X, Y: s.Y, Look: look})
}

// placeData puts the data exactly in a room, with the axes outside it.
func (l *layout) placeData(room draw.Canvas) {
	l.axes = draw.Crop(room, -vg.Inch/2, 0, -vg.Inch/2, 0)
	for range 3 { // the room that gonum leaves for the outermost numbers depends on the size
		data := l.data()
		low, high := room.Min.Sub(data.Min), room.Max.Sub(data.Max)
		l.axes = draw.Crop(l.axes, low.X, high.X, low.Y, high.Y)
	}
}

// drawSharedLabels names the axes of all panels at once.
func (l *layout) drawSharedLabels() {
	l.xLabel.drawCentred(l.axes, l.axes.Center().X+l.yLabel.height(), l.axes.Min.Y+l.xLabel.height()-3)
	turned := l.yLabel
	turned.style.Rotation, turned.style.XAlign = math.Pi/2, text.XCenter
	turned.draw(l.axes, vg.Point{X: l.axes.Min.X, Y: l.axes.Center().Y + l.xLabel.height()/2})
}

// unnumbered marks an axis at the same places, without the numbers.
type unnumbered struct{ plot.Ticker }

func (u unnumbered) Ticks(low, high float64) (marks []plot.Tick) {
	for _, mark := range u.Ticker.Ticks(low, high) {
		if !mark.IsMinor() {
			mark.Label = " " // with none it would be a minor mark, and lose its line of the grid
		}
		marks = append(marks, mark)
	}
	return marks
}

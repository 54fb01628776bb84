package layer

import (
	"image"
	"image/color"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"evalnb/plots/internal/glyphs"
)

// Cells is a matrix whose cell (row, column) is centred on y = row, x = column.
type Cells struct {
	Rows, Columns int
	Color         func(row, column int) color.NRGBA // transparent for no cell
	Text          func(row, column int) string
}

// Legible is the least size of type, in points, that reads well in print.
const Legible = 6

const mostShapes = 3600 // more cells are drawn as an image

// TextSize gives the size of the cells' type, when the data has some room. It is 0 if they have no text there.
func (m Cells) TextSize(p *plot.Plot, room vg.Point) vg.Length {
	const padding, smallest = 2.5, 4.5
	if m.Rows*m.Columns > mostShapes {
		return 0
	}
	width := room.X/vg.Length(p.X.Max-p.X.Min) - padding
	style := glyphs.Style(min(10, 0.7*room.Y/vg.Length(p.Y.Max-p.Y.Min)))
	for i := range m.Rows * m.Columns {
		if needed := style.Width(m.Text(i/m.Columns, i%m.Columns)); needed > max(0, width) {
			style.Font.Size *= max(0, width) / needed
		}
	}
	if style.Font.Size < smallest {
		return 0
	}
	return style.Font.Size
}

// Plot draws the cells, with their text if it can be read.
func (m Cells) Plot(c draw.Canvas, p *plot.Plot) {
	const gap = 0.5
	f := frame{c, p}
	if m.Rows*m.Columns > mostShapes {
		m.paint(f)
		return
	}
	style := glyphs.Style(m.TextSize(p, c.Size()))
	style.XAlign, style.YAlign = text.XCenter, text.YCenter
	size := f.at(1, 0).Sub(f.at(0, 1))
	half := size.Scale(0.5).Sub(vg.Point{X: gap, Y: gap})
	for i := range m.Rows * m.Columns {
		row, column := i/m.Columns, i%m.Columns
		centre, fill := f.at(float64(column), float64(row)), m.Color(row, column)
		c.SetColor(fill)
		c.Fill(f.box(centre.Sub(half), centre.Add(half)))
		style.Color = Black
		if fill.A > 0 && color.GrayModel.Convert(fill).(color.Gray).Y < 135 {
			style.Color = White
		}
		if style.Font.Size > 0 && f.holds(centre) {
			c.FillText(style, centre, m.Text(row, column))
		}
	}
}

// paint draws the cells that are in view as an image, which stays small however many they are.
func (m Cells) paint(f frame) {
	const leastPixels = 600 // viewers blur an image that they must enlarge much
	left, right := max(0, int(f.p.X.Min+0.5)), min(m.Columns, int(f.p.X.Max+0.5))
	top, bottom := max(0, int(f.p.Y.Min+0.5)), min(m.Rows, int(f.p.Y.Max+0.5))
	if left >= right || top >= bottom {
		return
	}
	zoom := 1 + leastPixels/max(right-left, bottom-top)
	img := image.NewNRGBA(image.Rect(left*zoom, top*zoom, right*zoom, bottom*zoom))
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		for x := img.Rect.Min.X; x < img.Rect.Max.X; x++ {
			img.SetNRGBA(x, y, m.Color(y/zoom, x/zoom))
		}
	}
	f.DrawImage(vg.Rectangle{Min: f.at(float64(left)-0.5, float64(bottom)-0.5), Max: f.at(float64(right)-0.5, float64(top)-0.5)}, img)
}

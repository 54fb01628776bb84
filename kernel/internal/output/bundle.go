package output

import (
	"bytes"
	"fmt"
	"html"
	"image"
	"image/png"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"evalnb/internal/limit"
	"evalnb/internal/vector"
	"evalnb/plots"
)

// MessageLimit bounds a Jupyter message in either direction.
var MessageLimit = limit.Limit{Variable: "EVALNB_MAX_MESSAGE", Default: 256 << 20, Bytes: true}

const longestText = 20_000

type bundler interface {
	MIMEBundle() (map[string][]byte, error)
}

// Of gives the forms in which a value is shown.
func Of(v any) (Bundle, error) {
	if value := reflect.ValueOf(v); value.Kind() == reflect.Pointer && value.IsNil() {
		return Text("<nil>"), nil
	}
	switch v := v.(type) {
	case bundler:
		forms, err := v.MIMEBundle()
		if err != nil {
			return Bundle{}, err
		}
		return FromBytes(forms)
	case *plot.Plot:
		return Of(plots.FromPlot(v))
	case image.Image:
		return ofImage(v)
	case mat.Matrix:
		if table := matrixTable(v); table != nil && !printsItself(reflect.ValueOf(v)) {
			return Of(table)
		}
	}
	if table := tableOf(v); table != nil {
		return Of(table)
	}
	return Text(shorten(sprint(v), longestText)), nil
}

// OnScreen is [Of] for a value that is not stored: a figure is drawn as SVG alone, which is quicker.
func OnScreen(v any) (Bundle, error) {
	figure, ok := v.(*plots.Figure)
	if !ok || figure == nil {
		return Of(v)
	}
	forms, err := vector.Forms(figure)
	if err != nil {
		return Bundle{}, err
	}
	return FromBytes(forms)
}

// FromBytes makes a bundle of raw content. A PNG beside an SVG is taken to be drawn at twice its size.
func FromBytes(forms map[string][]byte) (Bundle, error) {
	b := Bundle{Data: map[string]string{}}
	var size int64
	for mime, content := range forms {
		b.Data[mime] = encode(mime, content)
		size += int64(len(b.Data[mime]))
	}
	if size > MessageLimit.Value() {
		return Bundle{}, fmt.Errorf("cannot show a value of %d bytes: that is over %s", size, MessageLimit)
	}
	if forms["image/svg+xml"] != nil && forms["image/png"] != nil {
		if config, err := png.DecodeConfig(bytes.NewReader(forms["image/png"])); err == nil {
			b.Sizes = map[string]Size{"image/png": {config.Width / 2, config.Height / 2}}
		}
	}
	return b, nil
}

func ofImage(picture image.Image) (Bundle, error) {
	var content bytes.Buffer
	if err := png.Encode(&content, picture); err != nil {
		return Bundle{}, fmt.Errorf("cannot show the image: %w", err)
	}
	size := picture.Bounds().Size()
	return FromBytes(map[string][]byte{
		"image/png":  content.Bytes(),
		"text/plain": fmt.Appendf(nil, "image, %d × %d pixels", size.X, size.Y),
	})
}

// Notice is a remark from the kernel, set apart from what the cell prints.
func Notice(text string) Output {
	const style = "margin:0.2em 0;padding:0.2em 0.6em;white-space:pre-wrap;" +
		"border-left:3px solid #e69f00;background-color:rgba(230,159,0,0.12)"
	return Output{Kind: Display, Bundle: Bundle{Data: map[string]string{
		"text/plain": text,
		"text/html":  `<div style="` + style + `">` + EscapeHTML(text) + "</div>",
	}}}
}

// EscapeHTML keeps text as text, hiding it from MathJax too.
func EscapeHTML(text string) string {
	return strings.NewReplacer("$", "<span>$</span>", `\`, `<span>\</span>`).Replace(html.EscapeString(text))
}

func shorten(text string, longest int) string {
	if len(text) <= longest {
		return text
	}
	end := longest
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + "… (" + strconv.Itoa(len(text)-end) + " more bytes)"
}

// Package output describes what a cell shows, and turns values into that form.
package output

import (
	"encoding/base64"
	"encoding/json"
	"strings"

	"evalnb/kernel/internal/controls"
)

// A Kind is the name that Jupyter gives to a message of output.
type Kind string

// The kinds of output.
const (
	Stream  Kind = "stream"
	Display Kind = "display_data"
	Update  Kind = "update_display_data"
	Result  Kind = "execute_result"
	Clear   Kind = "clear_output"
)

// The names of the streams.
const (
	Stdout = "stdout"
	Stderr = "stderr"
)

// An Output is one thing that appears under a cell.
type Output struct {
	Kind       Kind
	Name, Text string `json:",omitempty"` // of a stream
	Bundle     Bundle `json:",omitzero"`
	ID         string `json:",omitempty"` // of a display that can be updated
	Wait       bool   `json:",omitempty"` // clear only when the next output comes
	Progress   bool   `json:",omitempty"` // depends on timing, so it is not worth storing

	Panel *controls.Panel `json:",omitempty"` // of a display that stands for controls
}

// A Bundle is one value in several forms, each under its MIME type.
type Bundle struct {
	Data  map[string]string // as in a notebook: base64 unless the type is text
	Sizes map[string]Size   `json:",omitempty"`
}

// A Size is how large an image is shown, in CSS pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Text is a bundle of plain text only.
func Text(text string) Bundle { return Bundle{Data: map[string]string{"text/plain": text}} }

// IsJSON reports whether Jupyter holds data of this type as JSON, and not in a string.
func IsJSON(mime string) bool { return mime == "application/json" || strings.HasSuffix(mime, "+json") }

// IsText reports whether Jupyter holds data of this type as it is, and not in base64.
func IsText(mime string) bool {
	return strings.HasPrefix(mime, "text/") || strings.HasSuffix(mime, "+xml") || mime == "application/javascript" || IsJSON(mime)
}

func encode(mime string, content []byte) string {
	if IsText(mime) {
		return string(content)
	}
	return base64.StdEncoding.EncodeToString(content)
}

// JSON gives the bundle's "data" and "metadata", ready to be marshalled.
func (b Bundle) JSON() (data map[string]any, metadata map[string]Size) {
	data = map[string]any{}
	for mime, content := range b.Data {
		if data[mime] = content; IsJSON(mime) && json.Valid([]byte(content)) {
			data[mime] = json.RawMessage(content)
		}
	}
	if b.Sizes == nil {
		return data, map[string]Size{}
	}
	return data, b.Sizes
}

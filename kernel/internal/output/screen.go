package output

import (
	"fmt"
	"io"
	"os"
	"strings"

	"evalnb/kernel/internal/controls"
)

// A Screen is where package display sends output and asks for input.
type Screen interface {
	Show(Output)
	Ask(prompt string, password bool) (string, error)
}

// A Drawer gives the value to show at a setting of a panel's controls, or nil for none.
type Drawer func(setting []int) (any, error)

// An Explorer is a Screen that can show controls.
type Explorer interface {
	Explore(controls.Panel, Drawer) error
}

// Current is the notebook in a worker, which sets it before any cell runs.
var Current Screen = terminal{}

// A terminal serves a compiled program that uses package display.
type terminal struct{}

func (terminal) Show(o Output) {
	if text, ok := o.Bundle.Data["text/plain"]; ok {
		fmt.Println(text)
	}
}

// Ask reads byte by byte, so that it takes nothing from the program's other readers.
func (terminal) Ask(prompt string, _ bool) (string, error) {
	fmt.Print(prompt)
	var line []byte
	for {
		var next [1]byte
		_, err := io.ReadFull(os.Stdin, next[:])
		switch {
		case err != nil && len(line) == 0:
			return "", err
		case err != nil || next[0] == '\n':
			return strings.TrimSuffix(string(line), "\r"), nil
		}
		line = append(line, next[0])
	}
}

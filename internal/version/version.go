// Package version holds the release numbers of evalnb and of its Go.
package version

// Number is recorded in saved results and reported to Jupyter.
const Number = "1.1.0"

// Go is the release of the language and of the standard library that cells see,
// whichever release builds evalnb. It is the one that go.mod names.
const Go = "go1.26"

package output

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestMatricesShowAsTables(t *testing.T) {
	for want, m := range map[string]mat.Matrix{
		"row       0       1\n0    1.0000  3.0000\n1    2.0000  4.0000": mat.NewDense(2, 2, []float64{1, 2, 3, 4}).T(),
		"The first 50 of 60 rows.\nThe first 20 of 70 columns.":         mat.NewDense(60, 70, nil),
	} {
		if bundle, err := Of(m); err != nil || !strings.Contains(bundle.Data["text/plain"], want) {
			t.Errorf("got %v, %v; want %s", bundle.Data["text/plain"], err, want)
		}
	}
}

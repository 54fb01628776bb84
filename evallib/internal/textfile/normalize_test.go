package textfile

import (
	"math/rand/v2"
	"testing"

	"golang.org/x/text/unicode/norm"
)

func TestTextThatIsNotComposedIsNeverPassedOver(t *testing.T) {
	alphabet := []rune("aaaaaaaaae \néč“東\u02ff\u0301\u0323\u0316\u0315\u1100\u1161\u212b\u0958\u0928\u093c\U0001d15e")
	r, passed := rand.New(rand.NewPCG(1, 2)), 0
	for range 50_000 {
		text := make([]rune, r.IntN(12))
		for i := range text {
			text[i] = alphabet[r.IntN(len(alphabet))]
		}
		if !mayNeedComposing([]byte(string(text))) {
			if passed++; !norm.NFC.IsNormalString(string(text)) {
				t.Fatalf("%+q is not composed", string(text))
			}
		}
	}
	if passed < 1000 || mayNeedComposing([]byte("„předávání“ 東京")) {
		t.Errorf("only %d composed texts were passed over", passed)
	}
}

package generation_test

import (
	"fmt"
	"log"

	"evalnb/evallib/generation"
)

func Example() {
	gold, err := generation.NewGold([]string{"The cat sat on the mat.", "It rained all day."})
	if err != nil {
		log.Fatal(err)
	}
	mine, err := generation.NewSystem("mine", []string{"The cat sat on a mat.", "All day it rained."})
	if err != nil {
		log.Fatal(err)
	}
	res, err := generation.Evaluate(gold, []*generation.System{mine}, "bleu", "wer")
	if err != nil {
		log.Fatal(err)
	}
	// BLEU's precisions are 9/12, 4/10, 2/8 and 1/6. WER has 1 + 4 errors in 10 words.
	fmt.Printf("BLEU %.2f, WER %.2f\n", res.Value("mine", "bleu"), res.Value("mine", "wer"))
	fmt.Println(res.Explain("mine", "1"))
	// Output:
	// BLEU 33.44, WER 0.50
	// mine, segment 1
	// Scores: wer 0.1667
	// reference    The cat sat on the mat.
	// output       The cat sat on a mat.
	// BLEU 48.89, as a sentence
	// reference    [The cat sat on]4 the [mat .]2
	// output       [The cat sat on]4 a [mat .]2
	// Matched 1- to 4-grams: 6/7, 4/6, 2/5, 1/4. Tokens: 7 for the reference's 7.
	// A mark's number is the length of the longest matched n-gram that its tokens lie in.
	// WER 0.1667: 1 substitution, 0 deletions and 0 insertions for 6 words
	// reference    The cat sat on the mat.
	// output       The cat sat on a   mat.
	//                             S
}

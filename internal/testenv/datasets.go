package testenv

// DatasetCopies gives the place in ../shared/data of each data set's file that is there unchanged, but for compression.
// Its copy of librispeech's references is cut.
func DatasetCopies() map[string]string {
	return map[string]string{
		"librispeech/systems/rnnt.tsv":          "generation/librispeech/test-clean.b1.rnnt_baseline.tsv",
		"librispeech/systems/rnnt-lm.tsv":       "generation/librispeech/test-clean.b2.b1+nnlm.tsv",
		"imdb/labels.npy":                       "scored/imdb/imdb_test_set_original_labels.npy",
		"imdb/classifier.npy":                   "scored/imdb/imdb_test_set_pyx.npy",
		"humaneval/models/codegemma.jsonl":      "samples/humaneval/codegemma_7b_results.jsonl",
		"humaneval/models/codellama.jsonl":      "samples/humaneval/codellama_7b_results.jsonl",
		"humaneval/models/deepseek-coder.jsonl": "samples/humaneval/deepseek-coder_6.7b_results.jsonl",
		"humaneval/models/qwen-coder.jsonl":     "samples/humaneval/qwen2.5-coder_7b_results.jsonl",
		"cruxeval/input.json":                   "samples/cruxeval/sample_scored_codellama-7b_temp0.2_input.json",
		"cruxeval/output.json":                  "samples/cruxeval/sample_scored_codellama-7b_temp0.2_output.json",
		"llmfao/crowd.csv":                      "preferences/llmfao/crowd-comparisons.csv",
		"llmfao/gpt4.csv":                       "preferences/llmfao/gpt4-crowd-comparisons.csv",
	}
}

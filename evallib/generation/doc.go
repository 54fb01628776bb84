// Package generation scores generated text against references: translations by BLEU, chrF and TER,
// summaries by ROUGE, and transcripts of speech by the word error rate.
//
//	gold := generation.LoadGold("refA.de", "refB.de")
//	systems := generation.LoadSystems("out/*.de")
//	res := generation.Evaluate(gold, systems, "bleu", "chrf", "ter")
//	res.Explain(systems[0].Name(), "1")
//
// The numbers are those of sacreBLEU, rouge_score and jiwer. Give it plain text, not tokens: each
// measure tokenises in its own way. For the measures of Babych et al., see package translation.
package generation

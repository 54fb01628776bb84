"""Prints the reference tools' scores for the texts on standard input, for peers_test.go and bench_test.go."""
import json
import logging
import sys
import time

import jiwer
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.significance import PairedTest

logging.disable()
ROUGE = ["rouge1", "rouge2", "rougeL", "rougeLsum"]


def mean(values):
    values = list(values)
    return sum(values) / len(values)


def rouge(references, outputs, stem):
    scorer = RougeScorer(ROUGE, use_stemmer=stem)
    each = [scorer.score_multi(own, output) for own, output in zip(zip(*references), outputs)]
    parts = {"": "fmeasure", "_precision": "precision", "_recall": "recall"}
    return {
        kind + suffix: mean(getattr(scores[kind], part) for scores in each)
        for kind in ROUGE
        for suffix, part in parts.items()
    }


def all_measures(case):
    s, references, outputs = case["Settings"], case["References"], case["Outputs"]
    bleu = dict(lowercase=s["Lowercase"], tokenize=s["Tokenizer"], smooth_method=s["Smoothing"],
                smooth_value=s["SmoothingValue"] or None)
    chrf = dict(lowercase=s["Lowercase"], whitespace=s["ChrFWhitespace"], eps_smoothing=s["ChrFEpsilon"])
    ter = TER(s["TERNormalized"], s["NoPunctuation"], s["TERAsian"], s["TERCaseSensitive"])
    corpus, sentence = BLEU(**bleu).corpus_score(outputs, references), BLEU(effective_order=True, **bleu)
    scores = {
        "bleu": corpus.score,
        "brevity_penalty": corpus.bp,
        "sentence_bleu": mean(sentence.sentence_score(o, own).score for o, own in zip(outputs, zip(*references))),
        "chrf": CHRF(**chrf).corpus_score(outputs, references).score,
        "chrf++": CHRF(word_order=2, **chrf).corpus_score(outputs, references).score,
        "ter": ter.corpus_score(outputs, references).score,
    }
    if s["Tokenizer"] == "13a":
        scores.update(rouge(references, outputs, s["Stem"]))
    if len(references) == 1:
        steps = [jiwer.RemovePunctuation()] * s["NoPunctuation"] + [jiwer.ToLowerCase()] * s["Lowercase"]
        prepare = jiwer.Compose(steps)
        pair = prepare(references[0]), prepare(outputs)
        words = jiwer.process_words(*pair)
        for name in ["wer", "mer", "wil", "substitutions", "deletions", "insertions"]:
            scores[name] = getattr(words, name)
        scores["cer"] = jiwer.cer(*pair)
    return scores


def scores(cases):
    return [all_measures(case) for case in cases]


def timed(job):
    """Runs one job once, since sacreBLEU caches tokens."""
    references, outputs, other = job["References"], job["Outputs"], job["Other"]

    def randomization():
        test = PairedTest([("a", outputs), ("b", other)], {"BLEU": BLEU()}, references, "ar", 10000, n_jobs=1)
        return test()[1]["BLEU"][1].p_value

    run = {
        "bleu": lambda: BLEU().corpus_score(outputs, references).score,
        "chrf": lambda: CHRF().corpus_score(outputs, references).score,
        "ter": lambda: TER().corpus_score(outputs, references).score,
        "randomization": randomization,
        "rouge": lambda: rouge(references, outputs, False)["rougeLsum"],
        "stemmed": lambda: rouge(references, outputs, True)["rougeLsum"],
        "wer": lambda: jiwer.wer(references[0], outputs),
        "cer": lambda: jiwer.cer(references[0], outputs),
    }[job["Name"]]
    start = time.perf_counter()
    value = run()
    return {"Seconds": time.perf_counter() - start, "Value": value}


json.dump(globals()[sys.argv[1]](json.load(sys.stdin.buffer)), sys.stdout)

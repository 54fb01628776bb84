"""Prints what the reference tools make of the texts on standard input, for parts_test.go."""
import itertools
import json
import sys

import jiwer
from nltk.stem.porter import PorterStemmer
from rapidfuzz.distance import Levenshtein
from rouge_score.tokenizers import DefaultTokenizer
from sacrebleu.metrics import BLEU, CHRF, TER
from sacrebleu.metrics.lib_ter import translation_edit_rate


def tokens(texts):
    ways = {"lower": lambda text: [text.lower()]}
    for name in ["13a", "intl", "zh", "char", "none"]:
        ways[name] = lambda text, bleu=BLEU(tokenize=name): bleu._preprocess_segment(text).split()
    ways["chrf++"] = CHRF()._remove_punctuation
    ways["rouge"] = DefaultTokenizer().tokenize
    ways["jiwer"] = lambda text: jiwer.wer_default(text)[0]
    for bits in itertools.product("01", repeat=4):
        case, normalized, no_punct, asian = (bit == "1" for bit in bits)
        once = TER(normalized, no_punct, asian, case)._preprocess_segment
        ways["output " + "".join(bits)] = lambda text, once=once: once(text).split()
        ways["reference " + "".join(bits)] = lambda text, once=once: once(once(text)).split()
    return {name: [way(text) for text in texts] for name, way in ways.items()}


def stems(words):
    return list(map(PorterStemmer().stem, words))


def alignments(pairs):
    return [
        "".join(tag[0] * max(i2 - i1, j2 - j1) for tag, i1, i2, j1, j2 in Levenshtein.opcodes(reference, output))
        for reference, output in pairs
    ]


def ter(pairs):
    return [translation_edit_rate(output, reference)[0] for reference, output in pairs]


json.dump(globals()[sys.argv[1]](json.load(sys.stdin.buffer)), sys.stdout)

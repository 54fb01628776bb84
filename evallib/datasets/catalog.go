package datasets

// An entry pins a data set to one commit of its source.
type entry struct {
	name, description     string
	source, credit, terms string
	baseURL               string
	files                 []file
}

type file struct {
	path, remotePath string
	size             int64
	sha256           string
}

var catalog = []entry{
	{
		name:        "robust03",
		description: "the TREC 2003 Robust track: judgments for 100 topics, and 17 submitted runs",
		source:      "github.com/joaopalotti/trectools",
		credit:      "judged by NIST assessors; the runs are the participating teams'",
		terms:       "the repository is BSD 3-Clause; it states no separate terms for the TREC files",
		baseURL:     "https://raw.githubusercontent.com/joaopalotti/trectools/8a896def007e3d657eb29f820ee3de98e2f32691/examples/robust03/",
		files: []file{
			{"qrels.txt", "qrel/robust03_qrels.txt", 2697418, "809a8502f3865ea437714e692b601770ea7c9b70b294f4c391a38bf4bcfe7fd5"},
			{"runs/InexpC2.txt.gz", "runs/input.InexpC2.gz", 1643695, "a8d3095524ca9677709438a4e093deaa22f1544473a54c8e8781e914fa915d3d"},
			{"runs/MU03rob01.txt.gz", "runs/input.MU03rob01.gz", 804569, "a46e4143958922bf7e279a214bd94aad6deaedf29fca580bb1a825a810dc525c"},
			{"runs/NLPR03vb10.txt.gz", "runs/input.NLPR03vb10.gz", 15897, "6e6ed4fbbcc4699516bc0af15247832c0e30724ea00af8ca6f3cf77095d7cd73"},
			{"runs/SABIR03BASE.txt.gz", "runs/input.SABIR03BASE.gz", 1240161, "83ff095095e8f8828a97452f5cbde46715db6b42212d01c9e2edef4d0acf8435"},
			{"runs/Sel50.txt.gz", "runs/input.Sel50.gz", 1640851, "6c1439b3c95ebdfc7a1f0e3f6603ff276f7acaaca4854bca569eb76ece32a987"},
			{"runs/THUIRr0301.txt.gz", "runs/input.THUIRr0301.gz", 1157008, "6c6751fbd6481ab7ddb201af05fda682a6c4a735335c61522ccf73e9ccdaac5e"},
			{"runs/UAmsT03RDesc.txt.gz", "runs/input.UAmsT03RDesc.gz", 1599936, "f231fd80ae71bcc6b195787fd9fbe1eaed2bbfd9ec280b23ec56eee7736f88cc"},
			{"runs/UIUC03Rd1.txt.gz", "runs/input.UIUC03Rd1.gz", 1049588, "de6cc2178d9bbfa0400451a454bc620c64e3c37dc71b0dde940d2ab244e63099"},
			{"runs/VTcdhgp1.txt.gz", "runs/input.VTcdhgp1.gz", 1263048, "ae06dca21aa03b6839de3df03b30077e7e05e908c2f2e9650f00ed75bb0223e6"},
			{"runs/aplrob03a.txt.gz", "runs/input.aplrob03a.gz", 1036052, "0efad3c9ccf250aa72ba02c3aa5c5fbda7e79754d80ba7a20d123a4e82e0d1c6"},
			{"runs/fub03IeOLKe3.txt.gz", "runs/input.fub03IeOLKe3.gz", 1670802, "85eed278150a68f2fdb12dee3c8fcc884e69870bcdb937dea543cdd28478f79e"},
			{"runs/humR03dc.txt.gz", "runs/input.humR03dc.gz", 97009, "06fad7648f2970e9f0c04510b6639a273bcca96297e4ec2699d3c055046926f2"},
			{"runs/oce03noXbmD.txt.gz", "runs/input.oce03noXbmD.gz", 1463978, "6878222ff217398ac45dea654da4bc2aa9bee71f68c0bf5031031382af53b7af"},
			{"runs/pircRBa1.txt.gz", "runs/input.pircRBa1.gz", 1013803, "2d597361c0e62a698e791ad7d750b92206c564394445ef20f0f5feb942f671dc"},
			{"runs/rutcor03100.txt.gz", "runs/input.rutcor03100.gz", 694434, "910e5c11df6e6019fabfe271092dde1038620e9492bf65f0870b62df80327d09"},
			{"runs/uic0301.txt.gz", "runs/input.uic0301.gz", 903343, "25710949eca635842a31abc5f1b536b778756dc2b44d0c9e5c74cfaecbad3995"},
			{"runs/uwmtCR0.txt.gz", "runs/input.uwmtCR0.gz", 1237461, "404e2de447538f6bcd44983614451103ab90223e1d8c05b71c0c4c12616a1370"},
		},
	},
	{
		name:        "wnut17",
		description: "the WNUT-17 test set of emerging entities, and five submitted systems",
		source:      "github.com/leondz/emerging_entities_17",
		credit:      "Derczynski, Nichols, van Erp and Limsopatham (2017); labelled by Crowdflower annotators and adjudicated by NLP researchers",
		terms:       "CC BY 4.0",
		baseURL:     "https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/",
		files: []file{
			{"gold.conll", "emerging.test.annotated", 192425, "2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0"},
			{"systems/arcada.conll", "submissions/arcada", 210294, "d9289938419aa472c35ebb531ccced91c9031b6f01ff712bc0329531df8b0b33"},
			{"systems/drexel_cci.conll", "submissions/drexel_cci", 204612, "8aa39196d3dd3ba907243d4084ee52406fac195f292999579ac25faedf5394cc"},
			{"systems/mic-cis.conll", "submissions/mic-cis.txt", 195031, "fe368ea408f3227298805a8e1be85fb94f9dd1279cf81554b564d64b064e249e"},
			{"systems/spinningbytes.conll", "submissions/spinningbytes.txt", 210949, "d369a10530893ee5ca6681793e7797100121876dbd9e65c65cad3b4710b102d0"},
			{"systems/uh_ritual.conll", "submissions/uh_ritual", 209187, "733d6fa0fd7b3929854100042e0338accceb35254677d27e1b1b17dd80b9893d"},
		},
	},
	{
		name:        "krenn-ppv",
		description: "5,102 German PP-verb pairs, labelled as collocations or not",
		source:      "github.com/r-forge/sigil",
		credit:      "labelled by Brigitte Krenn (2000); used by Evert and Krenn (2005)",
		terms:       "GPL-3, as part of the R package corpora; no separate terms for the data",
		baseURL:     "https://raw.githubusercontent.com/r-forge/sigil/c93d4301961b604b1fbb02f9e981fecb63325206/datasets/tbl/",
		files: []file{
			{"candidates.tsv", "krenn_pp_verb.ds", 959859, "62c96e19e89f51fc378a30c29c030eaebc66bc3a759bb935e152228c8504bda7"},
		},
	},
	{
		name:        "librispeech",
		description: "LibriSpeech test-clean: 2,620 transcripts of read speech, and two recognisers' outputs",
		source:      "github.com/facebookresearch/fbai-speech",
		credit:      "the corpus is by Panayotov, Chen, Povey and Khudanpur (2015); the outputs are from Le et al. (2021)",
		terms:       "the repository is MIT; it states no separate terms for LibriSpeech's transcripts",
		baseURL:     "https://raw.githubusercontent.com/facebookresearch/fbai-speech/43cdb3ca9644a755d5c6cc55cbcc91132f85ed44/is21_deep_bias/",
		files: []file{
			{"references.tsv", "ref/test-clean.biasing_100.tsv", 3549833, "77f0be388c4f5821c71ee7cab65d1141b40b606e70053c18f0b11346a229d8e2"},
			{"systems/rnnt.tsv", "hyp/test-clean.b1.rnnt_baseline.tsv", 325513, "2c5a8147782f6ca5e729099b128af4ad2200279509e012d0251e94c4bd681f41"},
			{"systems/rnnt-lm.tsv", "hyp/test-clean.b2.b1%2Bnnlm.tsv", 325578, "3fbdd6a7e976d11a7088845b5e843489cc271427ce7be7c9e38ca97e02f636f8"},
		},
	},
	{
		name:        "imdb",
		description: "the labels of IMDB's 25,000 test reviews, and a classifier's probabilities, without the text",
		source:      "github.com/cleanlab/label-errors",
		credit:      "the labels are from Maas et al. (2011); the probabilities from Northcutt, Athalye and Mueller (2021)",
		terms:       "the repository is Apache 2.0",
		baseURL:     "https://raw.githubusercontent.com/cleanlab/label-errors/6d5d6b31a13216290afc40e5c6319399c4d15c06/",
		files: []file{
			{"labels.npy", "original_test_labels/imdb_test_set_original_labels.npy", 50128, "f489eda3b18f3cdb66877809ca0768ac99facebbdad57114e4162b02c08169c4"},
			{"classifier.npy", "cross_validated_predicted_probabilities/imdb_test_set_pyx.npy", 400128, "0ff95c853bbe5060a8321a534d2bacadee32974f87810791df37d594765e3fa7"},
		},
	},
	{
		name:        "humaneval",
		description: "four language models' programs for HumanEval's 164 problems, and whether each passed",
		source:      "github.com/tcc-inatel-2025/PoE-Evaluation",
		credit:      "the problems are from Chen et al. (2021); the models were run by the repository's authors",
		terms:       "the repository is MIT",
		baseURL:     "https://raw.githubusercontent.com/tcc-inatel-2025/PoE-Evaluation/0a9c1798af531da439bf1eb7ba6d2a625ac97779/results/",
		files: []file{
			{"models/codegemma.jsonl", "codegemma_7b_results.jsonl", 169076, "40a62d62e6390e1599ff41b9eb0f6b9929ba7305af84fca4f46997c47cda7e32"},
			{"models/codellama.jsonl", "codellama_7b_results.jsonl", 88402, "ffe6e157a47946a58d5d95ee239366d4567c6b8df5e3c4481892687b989b92fb"},
			{"models/deepseek-coder.jsonl", "deepseek-coder_6.7b_results.jsonl", 91153, "ce6640925c3b65abf39646eb465204f16a0a7caca86eb7bd8a2ce6b9ac864b9a"},
			{"models/qwen-coder.jsonl", "qwen2.5-coder_7b_results.jsonl", 83821, "d38d6b25dad545288c0839b352e02462130dc54b684b6da2cbd4f59aedcd4ca2"},
		},
	},
	{
		name:        "cruxeval",
		description: "Code Llama 7B on CRUXEval's 800 problems, with 10 trials each, in two tasks",
		source:      "github.com/facebookresearch/cruxeval",
		credit:      "Gu et al. (2024)",
		terms:       "MIT",
		baseURL:     "https://raw.githubusercontent.com/facebookresearch/cruxeval/190faf16d175b5847b0af05d937872b1fb395942/samples/evaluation_results/",
		files: []file{
			{"input.json", "sample_scored_codellama-7b_temp0.2_input.json", 444976, "3103330feeb84fdc7f02d60bf71adac42a7352f40d93c7016229bbc8cc946f22"},
			{"output.json", "sample_scored_codellama-7b_temp0.2_output.json", 395875, "2b3095f6e8642c32e8a074abb626c13374a64a4dce4e2b4ab6a9ec72c46d6ae2"},
		},
	},
	{
		name:        "llmfao",
		description: "8,931 crowd votes on 2,139 pairs of answers by 59 language models, and GPT-4's verdicts",
		source:      "github.com/dustalov/llmfao",
		credit:      "Dmitry Ustalov, with votes by 124 crowd workers; the answers are from llmonitor.com",
		terms:       "CC BY 4.0",
		baseURL:     "https://raw.githubusercontent.com/dustalov/llmfao/9e224e94a40129fd6e1e1529b962307e84af40da/",
		files: []file{
			{"crowd.csv", "crowd-comparisons.csv", 498018, "106564a4bf06f047a4662979384313c22d9b4ca901e780f9e8419f8e5581adb1"},
			{"gpt4.csv", "gpt4-crowd-comparisons.csv", 113922, "86553cbbcb15b030e16fba8dfa7370e8141ff1ab508342f6a18c6fdd908c7d0b"},
		},
	},
}

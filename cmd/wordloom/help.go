package main

const filesHelp = `CORPUS is a file, a folder, an archive or - for standard input, plain or compressed: text,
Markdown, HTML, subtitles, a table in CSV, TSV, Excel, JSON or Parquet, a Wikipedia dump and more.`

const corpusHelp = filesHelp + "\nRead an event log with --group-by, and rows of items with --format baskets."

// Groups of options that several commands take.
var (
	fileOptions      = []string{"column", "encoding", "replace_invalid", "format", "header", "separator", "sheet", "pattern", "include"}
	eventOptions     = []string{"group_by", "order_by", "gap", "date_order", "time_unit"}
	tokenizerOptions = []string{"tokenizer", "layout", "keep_case", "nouns", "stop_words", "user_dictionary", "phrases", "phrase_threshold"}
	resourceOptions  = []string{"threads", "memory"}
)

const documentsHelp = "a line (lines), up to a blank line (blank), a file (files), or auto"

// optionHelp describes the flag of each of [wordloom.Options]. A word in backquotes names its value.
var optionHelp = map[string]string{
	"output": "the model's `file`: .wl, or another format that convert writes",
	"to":     "the output's `format`, whatever its extension",
	"escape": "write bytes that the output format cannot hold in a word as %XX",
	"force":  "replace an output that is not an earlier result of this kind",

	"approximate": "add an index that finds about 95% of the nearest words, many times faster",

	"column":          "the `name` or number of a table's column to read; can be repeated",
	"encoding":        "the files' encoding, such as cp949 (default UTF-8, or UTF-16 with a byte-order mark)",
	"replace_invalid": "replace and count bytes that are not valid in the encoding",
	"format":          "text, html, markdown, subtitles, wikipedia, wikiextractor, conllu, fasttext, csv, tsv, jsonl, parquet, xlsx or baskets (default by name and content)",
	"header":          "the `line` that names a table's columns, or none (default by its first rows)",
	"separator":       "the `character` between a table's fields, or tab (default by its first rows)",
	"sheet":           "the `name` or number of a workbook's sheet",
	"pattern":         "take the text from each line by this `regex`: its groups, or else all that it matches; named groups are columns",
	"include":         "in folders and archives, read only files that match this `pattern`, such as '*.txt'; can be repeated",

	"label":           "the `name` or number of the column of labels; fastText's __label__ lines need none",
	"label_separator": "split each cell of labels at this `text`, such as ' ' or ','",

	"group_by":   "read an event log: a sequence of --column items for each value of this `column`",
	"order_by":   "the `column` of times or numbers that orders a sequence (default the rows' order)",
	"gap":        "end a sequence where more time than this passes, such as 30m or 2d",
	"date_order": "dmy, mdy or ymd, for dates such as 1/2/2024",
	"time_unit":  "days, s, ms, us or ns, for times that are plain numbers",
	"holdout":    "for an event log, first train without each sequence's last item and report the hit rate",
	"labels":     "a `table` of keys and what to show for them, such as titles, to keep in the model",
	"where":      "keep to the items whose labels meet this `condition`, such as genres=Comedy or 'price<20'; can be repeated",

	"tokenizer":        "auto, words, space, korean, cohesion, maxscore or dictionary",
	"layout":           "what ends a sentence: auto, prose, lines, wrapped or doublespace",
	"documents":        "a document is " + documentsHelp,
	"keep_case":        "do not put words in lower case",
	"nouns":            "keep only Korean nouns",
	"stop_words":       "drop the words and phrases in this `file`; can be repeated",
	"user_dictionary":  "never split the words or names in this `file`, one a line; can be repeated",
	"phrases":          "join words that go together, as in new_york; --phrases=2 joins twice",
	"phrase_threshold": "the least normalised PMI of a phrase, up to 1",
	"min_count":        "leave out words that occur fewer times than this",
	"max_words":        "keep only the `N` most frequent words",

	"dim":    "the length of a vector",
	"window": "the greatest distance between a word and its context, or all for the whole sentence",
	"epochs": "passes over the corpus",
	"rate":   "the learning rate at the start",
	"sample": "thin out words with more than about this share of the corpus; 0 keeps all",
	"runs":   "also train on `N` resamples of the documents, which gives results intervals; 10 is usual",
	"seed":   "the seed of all randomness (default 0)",
	"from":   "go on training this `model`, ours or another tool's, and add the new words",
	"freeze": "keep the vectors of --from as they are, and only add words",

	"model":             "skipgram or cbow",
	"loss":              "negative for negative sampling, hierarchical, or softmax for the full one",
	"negative":          "random words for each real context",
	"negative_exponent": "draw random words by their count to this power, which can be 0 or less",
	"min_n":             "the characters in the shortest n-gram; for Korean 1",
	"max_n":             "the characters in the longest n-gram, or 0 for no n-grams; for Korean 4",
	"buckets":           "how many vectors the n-grams are hashed to",
	"jamo":              "add 3- to 5-grams of the letters in Hangul syllables",

	"weights":       "a context's weight by its distance d: flat, linear or harmonic (1/d)",
	"keep_gaps":     "let a rare word hold its place between the words around it",
	"matrix":        "ppmi, counts, or normalized for counts scaled to length 1",
	"min_pmi":       "drop cells whose PMI is not above this",
	"shift":         "subtract the logarithm of this from every PMI",
	"smoothing":     "raise the contexts' counts to this power; 1 for none",
	"add_smoothing": "add this to each context's probability",
	"damp_rare":     "weigh down the PPMI of words seen fewer than `N` times; 0 for none",
	"exponent":      "p in the vectors U·S^p",
	"iterations":    "power iterations (default 4, and more for a small matrix)",
	"vectors":       "word, or sum for word + context vectors",
	"x_max":         "the count from which a cell has full weight",

	"hidden":     "the size of the hidden layer",
	"dropout":    "the share of units that a step leaves out; by default less on more than a million words",
	"validation": "the `text` that steers the rate and ends the run (default a little of the corpus)",

	"eval":             "score this test `set`, or a folder of them, after each epoch; can be repeated",
	"resume":           "go on from MODEL.checkpoint, if a stopped run left one",
	"checkpoint_every": "the time between checkpoints (default 30s, or more for a large model)",
	"threads":          "how many workers to use (default one for each core)",
	"memory":           "what counting and matrices of counts may use before they spill to disk (default 128MiB a core)",

	"spark":         "train on the Spark cluster at this `address`, such as spark://host:7077",
	"partitions":    "how many Spark tasks share the work (default 8, and more for billions of words)",
	"rounds":        "with --spark, how often the tasks merge their changes (default 160, or 200 above 8 partitions)",
	"spark_conf":    "a Spark setting, as `name=value`; can be repeated",
	"spark_program": "the wordloom `file` for the executors, if they cannot run this one",
}

const (
	fromCountsHelp = "start from this `model` of counts, which can also be given as CORPUS"
	mostPassesHelp = "the most passes; by default fewer on more than a million words"
	lookBackHelp   = "the words to look back"
)

// kindHelp overrides optionHelp for some kinds of model.
var kindHelp = map[string]map[string]string{
	"glove": {"from": fromCountsHelp, "epochs": "passes over the counts", "rate": "AdaGrad's learning rate", "matrix": "counts, or ppmi to fit exp(PPMI)"},
	"nextitem": {
		"window": "how many of a history's last items count", "negative": "random items to tell the next one from; by default fewer on a large log",
		"epochs": "passes over the log; by default fewer on a large one", "rate": "AdaGrad's learning rate at the start",
		"dropout": "the share of a history's vector that a step leaves out", "min_count": "leave out items that occur fewer times than this",
	},
	"svd":  {"from": fromCountsHelp},
	"ppmi": {"from": fromCountsHelp},
	"lsa":  {"weights": "log-entropy or tfidf"},
	"classifier": {
		"output":    "the classifier's .wl `file`",
		"from":      "also use each text's vector by this `model`, which helps most with few rows",
		"min_count": "leave out the words and n-grams of fewer rows than this; 1 for under 3,000 rows",
	},
	"nnlm":  {"epochs": mostPassesHelp, "window": lookBackHelp},
	"rnnlm": {"epochs": mostPassesHelp, "window": "the most words that a gradient goes back in time"},
	"hlbl":  {"epochs": mostPassesHelp, "window": lookBackHelp, "dim": "the length of a vector, and the size of the hidden layer"},
	"cw":    {"epochs": mostPassesHelp, "window": "the words seen on either side"},
}

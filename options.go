package wordloom

import "time"

// Options says how to read a [Source], and what to train on it. The zero value
// trains the recommended model. [Kinds] lists the options of each kind with their
// defaults, many of which are then fitted to the corpus.
//
// An option for which zero is a value of its own is a pointer, as in Sample: new(0.0).
type Options struct {
	// Kind names one of [Kinds], such as "skipgram" or "glove". Without
	// it, GroupBy gives the model for event logs, and Label a classifier.
	Kind string `json:"kind,omitzero"`

	// Output, if set, is where [Train] saves the model, with To, Escape and Force
	// as in an [Output]. It is checked before any work, and checkpoints lie beside it.
	Output string `json:"output,omitzero"`
	To     string `json:"to,omitzero"`
	Escape bool   `json:"escape,omitzero"`
	Force  bool   `json:"force,omitzero"`
	// Approximate gives the model an approximate index, as [Conversion.Approximate] does.
	Approximate bool `json:"approximate,omitzero"`

	// Column names, or numbers from 1, the columns of a table to read. By default
	// it is the one column of text. ID is the column that identifies a row.
	Column []string `json:"column,omitzero"`
	ID     string   `json:"id,omitzero"`
	// Label is the column that a classifier learns, and LabelSeparator splits its cells into several labels.
	Label          string `json:"label,omitzero"`
	LabelSeparator string `json:"label_separator,omitzero"`
	// Format, Header, Separator and Sheet override what a file's name and start
	// suggest. Header is the line that names the columns, or [NoHeader].
	Format    string `json:"format,omitzero"`
	Header    int    `json:"header,omitzero"`
	Separator string `json:"separator,omitzero"`
	Sheet     string `json:"sheet,omitzero"`
	// Pattern is a regular expression that takes the text from each line.
	Pattern string `json:"pattern,omitzero"`
	// Encoding is a name such as "cp949". ReplaceInvalid replaces and counts the
	// bytes that are not valid in it, which are otherwise an error.
	Encoding       string `json:"encoding,omitzero"`
	ReplaceInvalid bool   `json:"replace_invalid,omitzero"`
	// Include limits the files in folders to some patterns, such as "*.txt".
	Include []string `json:"include,omitzero"`

	// GroupBy reads an event log: a sequence of Column's items for each of its
	// values, in the order of OrderBy, and ending where more than Gap passes.
	GroupBy string        `json:"group_by,omitzero"`
	OrderBy string        `json:"order_by,omitzero"`
	Gap     time.Duration `json:"gap,omitzero"`
	// DateOrder settles dates such as 1/2/2024: "dmy", "mdy" or "ymd". TimeUnit is
	// that of times that are plain numbers: "days", "s", "ms", "us" or "ns".
	DateOrder string `json:"date_order,omitzero"`
	TimeUnit  string `json:"time_unit,omitzero"`
	// Holdout, unless it is false, first trains without each sequence's last item
	// to measure the hit rate.
	Holdout *bool `json:"holdout,omitzero"`
	// Labels is a table of keys and what to show for them, which the model keeps.
	Labels string `json:"labels,omitzero"`

	// Tokenizer is "auto", "words", "space", "korean", "cohesion", "maxscore" or
	// "dictionary". With is a model whose tokenizer [Tokenize] uses instead, or whose vectors [Index] does.
	Tokenizer string `json:"tokenizer,omitzero"`
	With      string `json:"with,omitzero"`
	// Layout is what ends a sentence: "auto", "prose", "lines", "wrapped" or "doublespace".
	Layout string `json:"layout,omitzero"`
	// Documents is what ends a document: "auto", "lines", "blank" or "files".
	Documents string `json:"documents,omitzero"`
	KeepCase  bool   `json:"keep_case,omitzero"`
	// Nouns keeps only Korean nouns.
	Nouns bool `json:"nouns,omitzero"`
	// Stop lists words and phrases to drop, and StopWords files of them.
	Stop      []string `json:"stop,omitzero"`
	StopWords []string `json:"stop_words,omitzero"`
	// Keep lists words and names never to split, and UserDictionary files of them.
	Keep           []string `json:"keep,omitzero"`
	UserDictionary []string `json:"user_dictionary,omitzero"`
	// Phrases is how many times to join pairs whose normalised PMI reaches PhraseThreshold.
	Phrases         int     `json:"phrases,omitzero"`
	PhraseThreshold float64 `json:"phrase_threshold,omitzero"`
	// The vocabulary has the MaxWords most frequent words that occur at least MinCount times.
	MinCount int `json:"min_count,omitzero"`
	MaxWords int `json:"max_words,omitzero"`

	// Dim is the length of a vector.
	Dim int `json:"dim,omitzero"`
	// Window is the greatest distance between a word and its context, or [WholeSentence].
	Window int `json:"window,omitzero"`
	Epochs int `json:"epochs,omitzero"`
	// Rate is the learning rate at the start.
	Rate float64 `json:"rate,omitzero"`
	// Sample thins words with more than about this share of the corpus; 0 keeps all.
	Sample *float64 `json:"sample,omitzero"`
	Seed   uint64   `json:"seed,omitzero"`
	// Runs also trains on so many resamples of the Documents, which gives results a [Spread].
	Runs int `json:"runs,omitzero"`
	// From is a model to go on training, whose vectors Freeze keeps as they are.
	// For a kind that is made from counts it is saved counts, in place of a source.
	// To a classifier it gives the vectors of its texts.
	From   string `json:"from,omitzero"`
	Freeze bool   `json:"freeze,omitzero"`

	// Model is fastText's architecture: "skipgram" or "cbow".
	Model string `json:"model,omitzero"`
	// Loss is "negative", "hierarchical" or "softmax". The first draws Negative
	// words for each context, by their count to the power NegativeExponent.
	Loss             string   `json:"loss,omitzero"`
	Negative         int      `json:"negative,omitzero"`
	NegativeExponent *float64 `json:"negative_exponent,omitzero"`
	// Character n-grams have MinN to MaxN characters, and are hashed to Buckets
	// vectors. A MaxN of 0 means none. Jamo adds those of Hangul's letters.
	MinN    int  `json:"min_n,omitzero"`
	MaxN    *int `json:"max_n,omitzero"`
	Buckets int  `json:"buckets,omitzero"`
	Jamo    bool `json:"jamo,omitzero"`

	// Weights is a context's weight by its distance: "flat", "linear" or
	// "harmonic". For LSA it is a term's: "log-entropy" or "tfidf".
	Weights string `json:"weights,omitzero"`
	// KeepGaps lets a rare word hold its place between the words around it.
	KeepGaps bool `json:"keep_gaps,omitzero"`
	// Matrix is what is factorised: "ppmi", "counts" or "normalized".
	Matrix string `json:"matrix,omitzero"`
	// PMI(x, y) = ln(p(x,y) / (p(x)·(q(y) + AddSmoothing))) − ln Shift, where q is
	// the contexts' share to the power Smoothing. Cells not above MinPMI are dropped.
	MinPMI       float64 `json:"min_pmi,omitzero"`
	Shift        float64 `json:"shift,omitzero"`
	Smoothing    float64 `json:"smoothing,omitzero"`
	AddSmoothing float64 `json:"add_smoothing,omitzero"`
	// DampRare weighs down the PPMI of words seen fewer times than this; 0 for none.
	DampRare *int `json:"damp_rare,omitzero"`
	// An SVD's vectors are U·S^Exponent, after so many power Iterations.
	Exponent   *float64 `json:"exponent,omitzero"`
	Iterations int      `json:"iterations,omitzero"`
	// Vectors is "word", or "sum" for word + context vectors.
	Vectors string `json:"vectors,omitzero"`
	// XMax is the count from which GloVe gives a cell full weight.
	XMax float64 `json:"x_max,omitzero"`

	// Hidden is the size of a language model's hidden layer, and Dropout the share
	// of units that a step leaves out.
	Hidden  int      `json:"hidden,omitzero"`
	Dropout *float64 `json:"dropout,omitzero"`
	// Validation lists the files that steer its rate and end its run.
	Validation []string `json:"validation,omitzero"`

	// Eval lists test sets to score after each epoch.
	Eval []string `json:"eval,omitzero"`
	// Resume goes on from the checkpoint beside Output, if a stopped run left one.
	Resume          bool          `json:"resume,omitzero"`
	CheckpointEvery time.Duration `json:"checkpoint_every,omitzero"`
	// Threads is the number of workers, and Memory the bytes that counting may use
	// before it spills to disk.
	Threads int   `json:"threads,omitzero"`
	Memory  int64 `json:"memory,omitzero"`

	// Spark is the address of a cluster, on which Partitions tasks merge their
	// changes so many Rounds. SparkConf lists its settings as name=value, and
	// SparkProgram is a wordloom command that its machines can run, by default the one on the PATH.
	Spark        string   `json:"spark,omitzero"`
	Partitions   int      `json:"partitions,omitzero"`
	Rounds       int      `json:"rounds,omitzero"`
	SparkConf    []string `json:"spark_conf,omitzero"`
	SparkProgram string   `json:"spark_program,omitzero"`
}

const (
	// WholeSentence is the [Options.Window] that spans each sentence.
	WholeSentence = -1
	// NoHeader is the [Options.Header] of a table whose first row is data.
	NoHeader = -1
)

// Groups of options, by their names in JSON.
var (
	outputOptions     = []string{"output", "to", "escape", "force"}
	fileOptions       = []string{"column", "encoding", "replace_invalid", "format", "header", "separator", "sheet", "pattern", "include"}
	eventOptions      = []string{"group_by", "order_by", "gap", "date_order", "time_unit"}
	vocabularyOptions = []string{"min_count", "max_words"}
	resourceOptions   = []string{"threads", "memory"}
	epochOptions      = []string{"resume", "checkpoint_every", "eval"}
	clusterOptions    = []string{"partitions", "spark_conf", "spark_program"}
	tokenizerOptions  = []string{
		"tokenizer", "keep_case", "nouns", "stop", "stop_words", "keep", "user_dictionary", "phrases", "phrase_threshold",
	}
)

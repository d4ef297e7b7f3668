package param

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/wordloom/wordloom"
)

// word stands for a special number.
type word struct {
	text   string
	number int
}

var words = map[string]word{
	"window": {"all", wordloom.WholeSentence},
	"header": {"none", wordloom.NoHeader},
}

func parseInt(text string, special word) (int, error) {
	n, err := strconv.Atoi(text)
	switch {
	case special.text == "":
		return n, wanted(err, "a whole number")
	case strings.EqualFold(text, special.text):
		return special.number, nil
	case err != nil || n < 1:
		return 0, fmt.Errorf("a number above 0, or %s", special.text)
	}
	return n, nil
}

func parseSize(text string) (int64, error) {
	n, err := humanize.ParseBytes(text)
	if err != nil || n > math.MaxInt64 {
		return 0, errors.New("a size such as 512MB or 2GiB")
	}
	return int64(n), nil
}

// parseDuration adds days, and "min", to Go's units.
func parseDuration(text string) (time.Duration, error) {
	times := time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, times = days+"h", 24
	}
	d, err := time.ParseDuration(strings.TrimSuffix(text, "in"))
	if err != nil || d > math.MaxInt64/24 {
		return 0, errors.New("a time such as 45s, 30m, 6h or 2d")
	}
	return d * times, nil
}

func parseVector(text string) (vector []float32, err error) {
	for field := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("[], \t\r\n", r) }) {
		x, err := strconv.ParseFloat(field, 32)
		if err != nil {
			return nil, fmt.Errorf("numbers, and %q is not a number", field)
		}
		vector = append(vector, float32(x))
	}
	if vector == nil {
		return nil, errors.New("numbers with commas or spaces between them")
	}
	return vector, nil
}

func parsePair(text string) ([2]string, error) {
	for _, separator := range []string{":", ","} {
		if pair := strings.Split(text, separator); len(pair) == 2 {
			return [2]string(pair), nil
		}
	}
	return [2]string{}, errors.New("two words with a colon or a comma between them")
}

// equivalents maps gensim's, word2vec.c's and fastText's names to ours.
var equivalents = map[string]string{
	"vector_size": "dim", "size": "dim", "workers": "threads", "thread": "threads", "iter": "epochs", "epoch": "epochs",
	"alpha": "rate", "lr": "rate", "learning_rate": "rate", "mincount": "min_count", "ws": "window", "neg": "negative",
	"ns_exponent": "negative_exponent", "hs": "loss", "max_final_vocab": "max_words", "max_vocab_size": "max_words",
	"minn": "min_n", "maxn": "max_n", "bucket": "buckets", "topn": "n", "restrict_vocab": "top", "negative": "minus",
	"sg": "kind", "cbow": "kind", "model": "kind", "random_state": "seed", "n_jobs": "threads", "n_components": "dim",
}

// Equivalent returns our name for another tool's option, or "".
func Equivalent(name string) string { return equivalents[name] }

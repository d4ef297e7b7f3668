package cli

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/wordloom/wordloom/text/source"
	"github.com/wordloom/wordloom/train"
)

// requirePositive checks those of the named number flags that were given. In
// the library a zero would quietly mean the default.
func requirePositive(cmd *cobra.Command, names ...string) error {
	for _, name := range names {
		flag := cmd.Flags().Lookup(name)
		if flag == nil || !flag.Changed {
			continue
		}
		if x, err := strconv.ParseFloat(flag.Value.String(), 64); err != nil || !(x > 0) {
			return usagef("--%s is %s, but must be above 0", name, flag.Value)
		}
	}
	return nil
}

// rejectFlags refuses those of the named flags that were given, where they
// would have no effect.
func rejectFlags(cmd *cobra.Command, where string, names ...string) error {
	for _, name := range names {
		if cmd.Flags().Changed(name) {
			return usagef("--%s has no effect %s", name, where)
		}
	}
	return nil
}

// zeroUnchanged clears those of the named number flags that were not given, so
// that the library can fit them to the corpus.
func zeroUnchanged(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		if flag := cmd.Flags().Lookup(name); flag != nil && !flag.Changed {
			_ = flag.Value.Set("0") // any number flag takes it
		}
	}
}

// equivalents maps gensim's, word2vec.c's and fastText's names to our flags.
var equivalents = map[string]string{
	"vector-size": "dim", "size": "dim", "workers": "threads", "thread": "threads", "iter": "epochs", "epoch": "epochs", "alpha": "rate", "lr": "rate",
	"mincount": "min-count", "ws": "window", "neg": "negative", "ns-exponent": "negative-exponent", "hs": "loss", "max-final-vocab": "max-words",
	"minn": "min-n", "maxn": "max-n", "bucket": "buckets", "topn": "count", "restrict-vocab": "top", "negative": "minus",
}

// withEquivalent adds to an error about an unknown flag what may have been meant.
func withEquivalent(cmd *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name := strings.ToLower(strings.ReplaceAll(unknown.GetSpecifiedName(), "_", "-"))
	for _, ours := range []string{name, equivalents[name]} {
		if cmd.Flags().Lookup(ours) != nil {
			return fmt.Errorf("%w; did you mean --%s?", err, ours)
		}
	}
	if (name == "sg" || name == "model" || name == "cbow") && strings.Contains(cmd.CommandPath(), " train") {
		return fmt.Errorf("%w; the kind of model comes first, as in: wordloom train skipgram CORPUS", err)
	}
	return err
}

// duration is a flag such as 30m or 2d.
type duration time.Duration

func (d *duration) Set(text string) error {
	unit := time.Duration(1)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		text, unit = days+"h", 24
	}
	t, err := time.ParseDuration(strings.TrimSuffix(text, "in"))
	if err != nil || t > math.MaxInt64/24 {
		return errors.New("write a time such as 45s, 30m, 6h or 2d")
	}
	*d = duration(t * unit)
	return nil
}

func (d *duration) String() string {
	return strconv.FormatFloat(time.Duration(*d).Seconds(), 'g', -1, 64)
}

func (*duration) Type() string { return "time" }

// byteSize is a flag such as 512MB or 2GiB.
type byteSize int64

func (b *byteSize) Set(text string) error {
	n, err := humanize.ParseBytes(text)
	if err != nil || n > math.MaxInt64 {
		return errors.New("write a size such as 512MB or 2GiB")
	}
	*b = byteSize(n)
	return nil
}

func (b *byteSize) String() string { return strconv.FormatInt(int64(*b), 10) }

func (*byteSize) Type() string { return "size" }

const (
	windowHelp = "the greatest distance between a word and its context, or all for the whole sentence"
	seedHelp   = "the seed of all randomness (default 0)"
)

// window is a number, or "all".
type window int

func (w *window) Set(text string) error {
	n, err := strconv.Atoi(text)
	switch {
	case text == "all":
		*w = train.WholeSentence
	case err != nil || n < 1:
		return errors.New("write a number above 0, or all")
	default:
		*w = window(n)
	}
	return nil
}

func (w *window) String() string { return strconv.Itoa(int(*w)) }

func (*window) Type() string { return "int" }

// header is a line's number, or "none".
type header int

func (h *header) Set(text string) error {
	n, err := strconv.Atoi(text)
	switch {
	case strings.EqualFold(text, "none"):
		*h = source.NoHeader
	case err != nil || n < 1:
		return errors.New("write a line's number, or none")
	default:
		*h = header(n)
	}
	return nil
}

func (h *header) String() string { return strconv.Itoa(int(*h)) }

func (*header) Type() string { return "line" }

package format

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/parallel"
	"github.com/wordloom/wordloom/internal/raw"
	"github.com/wordloom/wordloom/internal/signature"
)

// A fastText file is, little-endian and without padding: a signature, ftArguments,
// ftDictionary, a count of pruned n-grams, the words, and the input and output
// matrices, each after a byte that says if it is quantised. Files from before 2017
// lack the signature, that count and those bytes.
const (
	ftVersion = 12
	// ftLineEnd is the one word that has no n-grams, since version 12.
	ftLineEnd = "</s>"
)

// Values of ftArguments.Model and Loss.
const (
	ftCBOW, ftSkipGram, ftSupervised = 1, 2, 3
	ftNegativeSampling               = 2
)

type ftArguments struct {
	Dim, Window, Epochs, MinCount, Negative, WordNgrams, Loss, Model, Buckets, MinN, MaxN, UpdateRate int32
	Sample                                                                                            float64
}

type ftDictionary struct {
	Entries, Words, Labels int32
	Tokens                 int64
}

type ftEntry struct {
	Count int64
	Label bool
}

type ftShape struct{ Rows, Columns int64 }

var errJamo = errors.New("fastText cuts words into whole characters, so its format cannot hold jamo n-grams; " +
	"train without `jamo`, or write .vec for the known words alone")

// ftHeader describes a model as fastText would.
func ftHeader(d *embedding.Data) ftArguments {
	option := func(name string) int32 {
		value := int32(5) // fastText's default for each, where this kind of model has none
		_ = json.Unmarshal(d.Training.Options[name], &value)
		return max(1, value)
	}
	args := ftArguments{
		Dim: int32(d.Dim), Window: option("window"), Epochs: option("epochs"), MinCount: option("min_count"),
		Negative: option("negative"), WordNgrams: 1, Loss: ftNegativeSampling, Model: ftSkipGram, UpdateRate: 100, Sample: 1e-4,
	}
	_ = json.Unmarshal(d.Training.Options["sample"], &args.Sample)
	if d.Training.Kind == "cbow" || string(d.Training.Options["model"]) == `"cbow"` {
		args.Model = ftCBOW
	}
	if s := d.Subwords; s != nil {
		args.Buckets, args.MinN, args.MaxN = int32(s.Buckets), int32(s.MinN), int32(s.MaxN)
	}
	return args
}

func writeFastText(w io.Writer, d *embedding.Data) error {
	s, words, args := d.Subwords, d.Vocab.Len(), ftHeader(d)
	if s != nil && s.Jamo {
		return errJamo
	}
	var err error
	put := func(values ...any) {
		for _, v := range values {
			if err == nil {
				err = binary.Write(w, binary.LittleEndian, v)
			}
		}
	}
	rows := func(n int, appendRow func(out []byte, i int) []byte) {
		if err == nil {
			err = parallel.Write(w, n, max(1, 1<<16/d.Dim), appendRow)
		}
	}
	put([]int32{signature.FastTextMagic, ftVersion}, args, ftDictionary{int32(words), int32(words), 0, max(int64(d.Vocab.Total()), int64(words))}, int64(-1))
	rows(words, func(out []byte, id int) []byte {
		out = append(append(out, d.Vocab.Bytes(id)...), 0)
		out = binary.LittleEndian.AppendUint64(out, max(1, d.Vocab.Counts[id]))
		return append(out, 0) // a word, not a label
	})

	put(false, ftShape{int64(words) + int64(args.Buckets), int64(d.Dim)})
	rows(words, func(out []byte, id int) []byte { return append(out, raw.Bytes(ftOwnRow(d, id))...) })
	zeros := make([]byte, 4*d.Dim)
	rows(int(args.Buckets), func(out []byte, bucket int) []byte {
		if row := s.Row(uint32(bucket)); row >= 0 {
			return append(out, raw.Bytes(s.Vectors[row*d.Dim:][:d.Dim])...)
		}
		return append(out, zeros...)
	})

	put(false, ftShape{int64(words), int64(d.Dim)})
	outputs := d.Outputs()
	rows(words, func(out []byte, id int) []byte {
		if outputs != nil {
			return append(out, raw.Bytes(outputs[id*d.Dim:][:d.Dim])...)
		}
		return append(out, zeros...)
	})
	return err
}

// ftOwnRow returns the row whose mean with a word's n-grams is the word's vector:
// for n n-grams of mean g, own = v + n·(v − g).
func ftOwnRow(d *embedding.Data, id int) []float32 {
	word := raw.String(d.Vocab.Bytes(id))
	if d.Subwords == nil || word == ftLineEnd {
		return d.Row(id)
	}
	own := make([]float32, d.Dim)
	n := float32(d.Subwords.Mean(own, word))
	for k, x := range d.Row(id) {
		own[k] = x + n*(x-own[k])
	}
	return own
}

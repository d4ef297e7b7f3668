package wordloom_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
)

func topicLines(n int) wordloom.Source { return wordloom.Texts(strings.Lines(testenv.Topics(n))) }

func TestRunsRepeatAndLeaveTheModelAsItIs(t *testing.T) {
	for _, kind := range []string{"", "skipgram", "glove", "svd"} {
		o := wordloom.Options{Kind: kind, Dim: 16}
		plain := testenv.Must(wordloom.Train(ctx, topicLines(600), o))(t)
		var files [2][]byte
		for i := range files {
			o.Runs, o.Output = 2, filepath.Join(t.TempDir(), "m.wl")
			testenv.Must(wordloom.Train(ctx, topicLines(600), o))(t)
			files[i] = testenv.Must(os.ReadFile(o.Output))(t)
		}
		m := testenv.Must(wordloom.Open(ctx, o.Output))(t)
		got, want := testenv.Must(m.Similarity(ctx, "t1w0", "t2w1"))(t), testenv.Must(plain.Similarity(ctx, "t1w0", "t2w1"))(t)
		if !bytes.Equal(files[0], files[1]) || got.Score != want.Score || want.Interval != nil || got.Interval[0] >= got.Interval[1] {
			t.Errorf("%q: %+v, and without runs %+v", kind, got, want)
		}
		testenv.Check(t, m.Close())
	}
}

func TestIntervalsNarrowWithMoreText(t *testing.T) {
	width := func(lines int) (sum float64) {
		m := testenv.Must(wordloom.Train(ctx, topicLines(lines), wordloom.Options{Kind: "svd", Dim: 12, Runs: 5}))(t)
		for _, n := range testenv.Must(m.Axis(ctx, wordloom.Axis{From: []string{"t1w0", "t1w1"}, To: []string{"t2w0"}, Grow: 5}))(t) {
			if testenv.SameTopic(n.Word, "t1w0") != (n.Score < 0) || n.Recurs == nil || n.Word == "t1w1" {
				t.Errorf("grown: %+v", n)
			}
		}
		for _, other := range []string{"t2w0", "t3w1", "t4w2", "t1w5"} {
			s := testenv.Must(m.Similarity(ctx, "t1w0", other))(t)
			sum += s.Interval[1] - s.Interval[0]
		}
		// Where one word is all that can be found, it always is.
		near := testenv.Must(m.Similar(ctx, wordloom.Query{Plus: []string{"t1w0"}, N: 1, Among: &wordloom.Among{Words: []string{"t1w1", "t2w1"}}}))(t)
		if near[0].Word != "t1w1" || *near[0].Recurs != 1 {
			t.Errorf("among two: %+v", near)
		}
		return sum
	}
	if little, much := width(600), width(6000); much > little/1.5 {
		t.Errorf("the widths are %v, and with ten times the text %v", little, much)
	}
}

func TestAlignTurnsTheNgramsToo(t *testing.T) {
	var models []*wordloom.Model
	for seed := range uint64(2) {
		models = append(models, testenv.Must(wordloom.Train(ctx, topicLines(1000), wordloom.Options{Kind: "fasttext", Dim: 16, Seed: seed}))(t))
	}
	aligned, _, err := wordloom.Align(ctx, models[0], models[1], wordloom.Alignment{})
	testenv.Check(t, err)
	const unseen = "t3w1x"
	entry := testenv.Must(aligned.Lookup(ctx, unseen))(t)
	if cosine := embedding.Cosine(entry.Vector, testenv.Must(models[1].Lookup(ctx, unseen))(t).Vector); cosine < 0.9 || !slices.Contains(entry.Built, unseen) {
		t.Errorf("the cosine of its two vectors is %v", cosine)
	}
}

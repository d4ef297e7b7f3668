package wordloom_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/testenv"
)

// testdata/v1/items has a log of four topics, its default model in format version 1,
// and a checkpoint of such a run.
var releasedLog = wordloom.Files("testdata/v1/items/log.csv")

func logOptions() wordloom.Options {
	return wordloom.Options{Column: []string{"item"}, GroupBy: "user", Dim: 8, Threads: 1}
}

func checkKeepsToTheTopic(t *testing.T, m *wordloom.Model) {
	t.Helper()
	next := testenv.Must(m.Recommend(ctx, wordloom.History{Items: []string{"t1w0", "t1w1"}, N: 6}))(t)
	if len(next) != 6 || slices.ContainsFunc(next, func(n wordloom.Neighbor) bool { return !testenv.SameTopic(n.Word, "t1w0") }) {
		t.Errorf("got %v", next)
	}
}

func TestAReleasedModelOfItemsRecommendsAndGoesOn(t *testing.T) {
	o := logOptions()
	o.From = "testdata/v1/items/items.wl"
	checkKeepsToTheTopic(t, testenv.Must(wordloom.Open(ctx, o.From))(t))
	m := testenv.Must(wordloom.Train(ctx, releasedLog, o))(t)
	checkKeepsToTheTopic(t, m)
	if kind := m.Summary().Training.Kind; kind != "nextitem" {
		t.Errorf("the kind is %s", kind)
	}
}

func TestAReleasedCheckpointOfItemsResumes(t *testing.T) {
	dir, o := t.TempDir(), logOptions()
	testenv.WriteFile(t, dir, "m.wl.checkpoint", string(testenv.Must(os.ReadFile("testdata/v1/items/items.checkpoint"))(t)))
	o.Output, o.Epochs, o.Resume = filepath.Join(dir, "m.wl"), 2000, true
	resumed := false
	watching := wordloom.WithMonitor(ctx, wordloom.Monitor{Progress: func(p wordloom.Progress) { resumed = resumed || p.Resumed > 0 }})
	checkKeepsToTheTopic(t, testenv.Must(wordloom.Train(watching, releasedLog, o))(t))
	if !resumed {
		t.Error("the run started again")
	}
}

func TestTheHitRateOwesNothingToTheModelOfFrom(t *testing.T) {
	for _, kind := range []string{"", "skipgram"} {
		o := logOptions()
		o.Kind, o.Output = kind, filepath.Join(t.TempDir(), "m.wl")
		alone := testenv.Must(wordloom.Train(ctx, releasedLog, o))(t).Summary().Holdout
		o.From = o.Output
		if again := testenv.Must(wordloom.Train(ctx, releasedLog, o))(t).Summary().Holdout; *again != *alone {
			t.Errorf("%q scores %v, and from itself %v", kind, *alone, *again)
		}
	}
}

func TestTheDefaultBeatsTheCountsOnARealLog(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains for some seconds")
	}
	log := wordloom.Files(testenv.Shared(t, "data/tasks/logs/lastfm.csv.gz"))
	h := testenv.Must(wordloom.Train(ctx, log, wordloom.Options{Column: []string{"item"}, GroupBy: "user", OrderBy: "step"}))(t).Summary().Holdout
	const reference = 0.0835 // by tools/baselines.py
	if math.Abs(h.Counts-reference) > 0.001 || h.Model < h.Counts+0.005 || h.ModelNDCG < h.CountsNDCG {
		t.Errorf("got %+v", *h)
	}
}

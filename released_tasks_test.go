package wordloom_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/wordloom/wordloom"
	"github.com/wordloom/wordloom/internal/testenv"
)

// answer holds the fields that matter of anything that the command line prints as JSON.
type answer struct {
	Word, ID, Label, Text string
	Score, Probability    float64
	Interval, Vector      []float64
	Approximate           bool
}

func (a answer) isLike(b answer) bool {
	numbers := func(a answer) []float64 {
		return slices.Concat([]float64{a.Score, a.Probability}, a.Interval, a.Vector)
	}
	names := func(a answer) string {
		return fmt.Sprintf("%q %q %q %q %v", a.Word, a.ID, a.Label, a.Text, a.Approximate)
	}
	return names(a) == names(b) && slices.EqualFunc(numbers(a), numbers(b), func(x, y float64) bool { return math.Abs(x-y) < 1e-3*max(1, math.Abs(y)) })
}

// tasks asks each model of testdata/v1/tasks what it is for.
var tasks = map[string]func(*wordloom.Model) (any, error){
	"approximate.wl": nearest("w700"),
	"runs.wl":        nearest("cat"),
	"classifier.wl":  labelsOf("the cat runs"),
	"tags.wl":        labelsOf("the cat runs"),
	"japanese.wl":    vectorOf("東京の猫が走る"),
	"model2vec":      vectorOf("Cats run!"),
	"model2vec.wl":   vectorOf("Cats run!"),
	"index.wl": func(m *wordloom.Model) (any, error) {
		return m.Search(ctx, wordloom.Search{Text: "a comet in the park", N: 2})
	},
	"nextitem.wl": func(m *wordloom.Model) (any, error) {
		return m.Recommend(ctx, wordloom.History{Items: []string{"t1w0", "Item t1w1"}, N: 2, Where: []string{"price>3"}})
	},
}

func nearest(word string) func(*wordloom.Model) (any, error) {
	return func(m *wordloom.Model) (any, error) { return m.Nearest(ctx, word, 2) }
}

func labelsOf(text string) func(*wordloom.Model) (any, error) {
	return func(m *wordloom.Model) (any, error) {
		return m.Predict(ctx, text, wordloom.Labelling{N: 2, Explain: true})
	}
}

func vectorOf(text string) func(*wordloom.Model) (any, error) {
	return func(m *wordloom.Model) (any, error) {
		v, err := m.Vector(ctx, text)
		return []wordloom.Vector{v}, err
	}
}

// answers.json has what the command line said to the same questions, when each model was made.
func TestStoredModelsStillDoTheirTasks(t *testing.T) {
	var answers map[string][]answer
	testenv.Check(t, json.Unmarshal(testenv.Must(os.ReadFile("testdata/v1/tasks/answers.json"))(t), &answers))
	for name, ask := range tasks {
		m := testenv.Must(wordloom.Open(ctx, filepath.Join("testdata/v1/tasks", name)))(t)
		var got []answer
		testenv.Check(t, json.Unmarshal(testenv.Must(json.Marshal(testenv.Must(ask(m))(t)))(t), &got))
		if want := answers[name]; len(want) == 0 || !slices.EqualFunc(got, want, answer.isLike) {
			t.Errorf("%s gives %+v, want %+v", name, got, want)
		}
		testenv.Check(t, m.Close())
	}
}

// resumesItems reports whether the run that left nextitem.checkpoint goes on from a checkpoint. It stops that run at once.
func resumesItems(t *testing.T, checkpoint []byte) (resumed bool) {
	dir, o := t.TempDir(), logOptions()
	testenv.WriteFile(t, dir, "m.wl.checkpoint", string(checkpoint))
	o.Output, o.Epochs, o.Resume, o.Holdout = filepath.Join(dir, "m.wl"), 20000, true, new(false)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := func(p wordloom.Progress) {
		if p.Epoch > 0 {
			resumed = p.Resumed > 0
			cancel()
		}
	}
	_, _ = wordloom.Train(wordloom.WithMonitor(ctx, wordloom.Monitor{Progress: stop}), releasedLog, o)
	return resumed
}

func TestAStoredCheckpointOfNextItemsResumes(t *testing.T) {
	if !resumesItems(t, testenv.Must(os.ReadFile("testdata/v1/tasks/nextitem.checkpoint"))(t)) {
		t.Error("the run did not go on")
	}
}

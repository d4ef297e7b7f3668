package spark

import (
	"bytes"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/cluster"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/word2vec"
)

// These tests run the cluster's jobs without Spark.

func load(t *testing.T, path string, cfg corpus.Config, partitions int) *corpus.Corpus {
	if partitions > 0 {
		cfg.Cluster = &corpus.Cluster{Dir: t.TempDir(), Schedule: cluster.TaskRunner(RunTask).InProcess, Partitions: partitions}
	}
	c := testenv.Must(corpus.Load(t.Context(), []string{path}, cfg))(t)
	t.Cleanup(func() { testenv.Check(t, c.Close()) })
	return c
}

func fileOf(t *testing.T, m *embedding.Model) []byte {
	var out bytes.Buffer
	testenv.Check(t, m.Write(&out))
	return out.Bytes()
}

func idsOf(t *testing.T, c *corpus.Corpus) []uint32 {
	ids := make([]uint32, c.Len())
	testenv.Check(t, c.ReadAt(ids, 0))
	return ids
}

func TestACorpusAndItsCountsEqualTheLocalOnes(t *testing.T) {
	dir, topics := t.TempDir(), testenv.Topics(1500)
	var korean, rare strings.Builder
	for i := range 900 {
		fmt.Fprintf(&korean, "%s%s %s.  ", []string{"사과", "학교", "바다", "나무"}[i%4], []string{"를", "가", "는", "에서", "와"}[i%5], []string{"좋다", "있다", "보았다"}[i%3])
		fmt.Fprint(&rare, strings.Repeat("the ", i%40/39), "once", i, " ")
	}
	for name, text := range map[string]string{
		"lines.txt": topics, "one line.txt": strings.ReplaceAll(topics, "\n", " "), "windows.txt": "\ufeff" + strings.ReplaceAll(topics, "\n", ". \r\n\r\n"),
		"korean.txt": korean.String(), "rare.txt": rare.String(), "empty.txt": "", "table.csv": "id,text\n1,\"the t1w1\nof t1w2\"\n2,\n", "picture.png": "\x89PNG\x00",
	} {
		testenv.WriteFile(t, dir, name, text)
	}
	stopped := tokenize.Tokenizer{Kind: tokenize.Words}
	stopped.Stop("and", "t1w0")
	for _, cfg := range []corpus.Config{{}, {Tokenizer: stopped, Layout: corpus.Wrapped, MaxWords: 99}, {Tokenizer: tokenize.Tokenizer{Kind: tokenize.Cohesion}, FitMinCount: true}} {
		local := load(t, dir, cfg, 0)
		for _, partitions := range []int{1, 37} {
			spread := load(t, dir, cfg, partitions)
			if spread.Stats != local.Stats || !reflect.DeepEqual(spread.Notes, local.Notes) || !reflect.DeepEqual(idsOf(t, spread), idsOf(t, local)) {
				t.Fatalf("%d partitions give\n%+v %q, want\n%+v %q, or other ids", partitions, spread.Stats, spread.Notes, local.Stats, local.Notes)
			}
			for _, counting := range []count.Config{count.ForSVD, {KeepGaps: true}} {
				if !bytes.Equal(fileOf(t, testenv.Must(count.Contexts(t.Context(), spread, counting))(t)), fileOf(t, testenv.Must(count.Contexts(t.Context(), local, counting))(t))) {
					t.Errorf("%d partitions give other counts for %+v", partitions, counting)
				}
			}
		}
	}
}

func TestRoundsTrainTheOrderHead(t *testing.T) {
	c := load(t, testenv.WriteFile(t, t.TempDir(), "topics.txt", testenv.Spelled(testenv.Topics(8000))), corpus.Config{}, 4)
	m := testenv.Must(word2vec.Train(t.Context(), c, word2vec.Config{Recipe: word2vec.Recommended, Dim: 16, Epochs: 5, Rounds: 30}))(t)
	if m.Training().Options["order_window"] == nil {
		t.Error("the model has no order head")
	}
	checkTopics(t, m, "the default")
}

func TestRoundsLearnTopics(t *testing.T) {
	c := load(t, testenv.WriteFile(t, t.TempDir(), "topics.txt", testenv.Topics(20_000)), corpus.Config{}, 8)
	for _, cfg := range []word2vec.Config{{}, {Kind: word2vec.CBOW, Threads: 2}, {Recipe: word2vec.FastText}, {Objective: word2vec.Hierarchical}} {
		cfg.Dim, cfg.Rounds = 16, 50
		checkTopics(t, testenv.Must(word2vec.Train(t.Context(), c, cfg))(t), fmt.Sprintf("%+v", cfg))
	}
}

func checkTopics(t *testing.T, m *embedding.Model, name string) {
	testenv.Check(t, m.EachSimilar(t.Context(), testenv.Must(m.Words(100))(t)[3:], embedding.Search{N: 1}, func(word string, a embedding.Answer) error {
		if !testenv.SameTopic(word, a.Neighbors[0].Word) {
			return fmt.Errorf("%s: %s is near %v", name, word, a.Neighbors)
		}
		return nil
	}))
}

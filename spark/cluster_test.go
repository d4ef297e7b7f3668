package spark

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/wordloom/wordloom/cluster"
	"github.com/wordloom/wordloom/embedding"
	"github.com/wordloom/wordloom/internal/testenv"
	"github.com/wordloom/wordloom/text/corpus"
	"github.com/wordloom/wordloom/text/events"
	"github.com/wordloom/wordloom/text/tokenize"
	"github.com/wordloom/wordloom/train"
	"github.com/wordloom/wordloom/train/count"
	"github.com/wordloom/wordloom/train/word2vec"
)

// These tests run the cluster's jobs without Spark.

func load(t *testing.T, path string, cfg corpus.Config, partitions int) *corpus.Corpus {
	if partitions > 0 {
		cfg.Cluster = &corpus.Cluster{Scheduler: cluster.NewLocal(jobs()), Partitions: partitions}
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

func countsOf(t *testing.T, c *corpus.Corpus, cfg count.Config) []byte {
	return fileOf(t, testenv.Must(count.Contexts(t.Context(), c, cfg))(t))
}

// writeFormats returns a folder with a file of each kind.
func writeFormats(t *testing.T) string {
	dir, topics := t.TempDir(), testenv.Topics(300)
	type row struct {
		Text string `parquet:"text"`
	}
	var table, archive, compressed bytes.Buffer
	testenv.Check(t, parquet.Write(&table, []row{{"the t1w1 of t1w2"}, {"the t2w1 and t2w2"}}))
	zipped, gzipped := zip.NewWriter(&archive), gzip.NewWriter(&compressed)
	fmt.Fprint(io.MultiWriter(testenv.Must(zipped.Create("a.txt"))(t), gzipped), topics)
	testenv.Check(t, errors.Join(zipped.Close(), gzipped.Close()))
	testenv.Check(t, os.Mkdir(filepath.Join(dir, "day=1"), 0o777))
	for name, content := range map[string]string{
		"topics.txt": testenv.Topics(5000), "utf 16.text": "\xff\xfet\x00h\x00e\x00 \x00o\x00f\x00", "_SUCCESS": "", ".damaged": "the \xff\xfd of",
		"table.csv": "id,text\n1,\"the t1w1\nof t1w2\"\n2,\n", "rows.jsonl": `{"text": "the t3w1 of t3w2"}`,
		"day=1/part.parquet": table.String(), "archive.zip": archive.String(), "more.txt.gz": compressed.String(),
	} {
		testenv.WriteFile(t, dir, name, content)
	}
	return dir
}

func TestAddressesAreReadAsFolders(t *testing.T) {
	dir := writeFormats(t)
	for _, include := range [][]string{nil, {"*.csv", "*.parquet", "*.gz"}} {
		cfg := corpus.Config{Include: include}
		local, stored := load(t, dir, cfg, 0), load(t, "file://"+dir, cfg, 5)
		notes := strings.ReplaceAll(fmt.Sprint(stored.Notes), "file://", "")
		if stored.Stats != local.Stats || notes != fmt.Sprint(local.Notes) || !reflect.DeepEqual(idsOf(t, stored), idsOf(t, local)) {
			t.Errorf("the address gives\n%+v %s, want\n%+v %s, or other ids", stored.Stats, notes, local.Stats, local.Notes)
		}
	}
}

func TestACorpusAndItsCountsEqualTheLocalOnes(t *testing.T) {
	dir, topics := t.TempDir(), testenv.Topics(1500)
	var korean, rare strings.Builder
	for i := range 900 {
		fmt.Fprintf(&korean, "%s%s %s.  ", []string{"사과", "학교", "바다", "나무"}[i%4], []string{"를", "가", "는", "에서", "와"}[i%5], []string{"좋다", "있다", "보았다"}[i%3])
	}
	for i := range 9000 {
		fmt.Fprint(&rare, strings.Repeat("the ", i%3000/2999), "once", i, " ")
	}
	for name, text := range map[string]string{
		"lines.txt": topics, "one line.txt": strings.ReplaceAll(topics, "\n", " "), "windows.txt": "\ufeff" + strings.ReplaceAll(topics, "\n", ". \r\n\r\n"),
		"korean.txt": korean.String(), "rare.txt": rare.String(), "empty.txt": "", "table.csv": "id,text\n1,\"the t1w1\nof t1w2\"\n2,\n", "picture.png": "\x89PNG\x00",
		"phrases.txt": strings.Repeat("the new york times of new york\n", 900),
	} {
		testenv.WriteFile(t, dir, name, text)
	}
	stopped := tokenize.Tokenizer{Kind: tokenize.Words}
	stopped.Stop("and", "t1w0")
	for _, cfg := range []corpus.Config{
		{}, {Tokenizer: stopped, Layout: corpus.Wrapped, MaxWords: 99}, {Tokenizer: tokenize.Tokenizer{Kind: tokenize.Cohesion}, FitMinCount: true}, {Tokenizer: stopped, Phrases: 2},
	} {
		local := load(t, dir, cfg, 0)
		if cfg.Phrases > 0 && local.Tokenizer.PhraseLayers() != cfg.Phrases {
			t.Error("the text has no phrases")
		}
		for _, partitions := range []int{1, 37} {
			spread := load(t, dir, cfg, partitions)
			if spread.Stats != local.Stats || !reflect.DeepEqual(spread.Notes, local.Notes) || !reflect.DeepEqual(idsOf(t, spread), idsOf(t, local)) {
				t.Fatalf("%d partitions give\n%+v %q, want\n%+v %q, or other ids", partitions, spread.Stats, spread.Notes, local.Stats, local.Notes)
			}
			for _, counting := range []count.Config{count.ForSVD, {KeepGaps: true}} {
				if !bytes.Equal(countsOf(t, spread, counting), countsOf(t, local, counting)) {
					t.Errorf("%d partitions give other counts for %+v", partitions, counting)
				}
			}
		}
	}
}

func TestTheModelIsTheSameWhereverTheTextIsRead(t *testing.T) {
	text, cfg := testenv.Topics(3000), word2vec.Config{Dim: 8, Epochs: 2, Rounds: 6}
	there := load(t, testenv.WriteFile(t, t.TempDir(), "topics.txt", text), corpus.Config{}, 3)
	here := testenv.Must(corpus.Read(t.Context(), strings.NewReader(text), corpus.Config{Cluster: there.Cluster}))(t)
	defer here.Close()
	if !bytes.Equal(fileOf(t, testenv.Must(word2vec.Train(t.Context(), here, cfg))(t)), fileOf(t, testenv.Must(word2vec.Train(t.Context(), there, cfg))(t))) {
		t.Error("the models differ")
	}
}

func TestAStoppedRunResumesToTheSameBytes(t *testing.T) {
	dir, cfg := t.TempDir(), word2vec.Config{Dim: 8, Epochs: 2, Rounds: 16}
	path := testenv.WriteFile(t, dir, "topics.txt", testenv.Topics(3000))
	want := testenv.Must(word2vec.Train(t.Context(), load(t, path, corpus.Config{}, 3), cfg))(t)

	cfg.Checkpoint = train.Checkpoint{Path: filepath.Join(dir, "m.checkpoint"), Every: time.Nanosecond, Resume: true}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	resumedAt := 0.0
	cfg.Progress = func(p train.Progress) {
		resumedAt = p.Resumed
		stop()
	}
	if _, err := word2vec.Train(ctx, load(t, path, corpus.Config{}, 3), cfg); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	got := testenv.Must(word2vec.Train(t.Context(), load(t, path, corpus.Config{}, 3), cfg))(t)
	if resumedAt == 0 || !bytes.Equal(fileOf(t, got), fileOf(t, want)) {
		t.Errorf("the run resumed at %v, or its model differs", resumedAt)
	}
}

func TestAnEventLogEqualsTheLocalOne(t *testing.T) {
	there := &cluster.Cluster{Scheduler: cluster.NewLocal(jobs()), Partitions: 3}
	// Each gives the time of a row, of which the last file's alone settle how to read them.
	for name, timeOf := range map[string]func(file, row int) string{
		"days first":   func(file, row int) string { return fmt.Sprintf("%d/%d/2024", 1+row%(7+file/2*20), 1+row%11) },
		"months first": func(file, row int) string { return fmt.Sprintf("%d/%d/2024", 1+row%11, 1+row%(7+file/2*20)) },
		"ambiguous":    func(_, row int) string { return fmt.Sprintf("%d/%d/2024", 1+row%11, 1+row%7) },
		"stamps":       func(_, row int) string { return fmt.Sprint(20240120 + row%9 + row%5*100) },
		"counters": func(file, row int) string {
			return fmt.Sprint(1_700_000_000 + row*7919%90_000 - file/2*(row/1499)*1_699_000_000)
		},
		"decimals": func(file, row int) string { return fmt.Sprintf(`"%d,%03d"`, 1+row%9, row*37%1000+file/2*1000) },
	} {
		dir := t.TempDir()
		for file := range 3 {
			rows := []string{"user,item,time", "nobody,,1"}
			for row := range 1500 {
				rows = append(rows, fmt.Sprintf("u%d,i%d,%s", row*31%(40+file), row*row%97, timeOf(file, row)))
			}
			testenv.WriteFile(t, dir, fmt.Sprint(file, ".csv"), strings.Join(rows, "\n"))
		}
		describe := func(path string, cfg events.Config) string {
			log, err := events.Load(t.Context(), []string{path}, cfg)
			if err != nil {
				return strings.ReplaceAll(err.Error(), "file://", "")
			}
			text := strings.ReplaceAll(fmt.Sprint(log.Files, log.Notes), "file://", "")
			for items := range log.Sequences() {
				text += fmt.Sprint(items)
			}
			return text
		}
		for _, cfg := range []events.Config{{}, {OrderBy: "time"}, {OrderBy: "time", Gap: time.Hour}} {
			cfg.Item, cfg.GroupBy = "item", "user"
			want := describe(dir, cfg)
			cfg.Cluster, cfg.Store = there, corpus.StoreOf(t.Context(), there)
			if got := describe("file://"+dir, cfg); got != want {
				t.Errorf("%s by %q with a gap of %v gives\n%.300s, want\n%.300s", name, cfg.OrderBy, cfg.Gap, got, want)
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
